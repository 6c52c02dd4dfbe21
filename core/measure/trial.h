#pragma once

#include "core/board/occupancy.h"
#include "core/board/power_state.h"
#include "core/diagnose/finding.h"
#include "core/image/difference.h"
#include "core/image/image_set.h"
#include "core/measure/ceilings.h"
#include "core/measure/cold_start.h"
#include "core/measure/energy.h"
#include "core/measure/objective.h"
#include "core/measure/pacer.h"
#include "core/measure/sampling.h"
#include "core/own/code_traits.h"
#include "core/workload/config.h"
#include "core/workload/result.h"

#include <memory>

namespace jetdyno {

struct Conditions {
    /// When the run began, in UTC. Trials that raced each other share it.
    std::string runStartedAt;
    bool quiet = true;
    bool flushL2 = true;
    /// What the code was compiled for: "avx2", "sm_87".
    std::string target;
    /// How the CPU waits for the GPU; empty for a CPU trial.
    std::string waiting;
    Ceilings ceilings;
    PowerState power;
    /// Where a CPU trial's threads were found after each burst.
    CoreSet coresUsed;
    /// 0 with the sensors off.
    double sensorPeriodMs = 0;
    /// Each with its reason.
    std::map<Quantity, std::string> unreadSensors;
    /// In a merged session, the machine that measured it.
    std::string host = {};
};

/// What a GPU trial's config came to on its device.
struct Launch {
    Dim2 grid;
    KernelResources resources;
    double occupancy = 0;
    /// Of kernels for the whole image, as kernel_ms times them. A `streamed` frame has so many for each of its bands.
    int count = 1;
    int bands = 1;
    /// A power mode may switch some off. 0 if it was not recorded.
    int multiprocessors = 0;
    /// Of a user's kernel.
    std::optional<CodeTraits> code = {};
};

/// A trial's part in a diagnosis, in the try of one fix, or in a guided case.
struct ExperimentMark {
    /// Shared by all that were measured for one question.
    std::string id;
    /// "diagnose", "try", or "case:" and the case's name.
    std::string kind;
    /// A finding's id, one of the roles below, or a case's name for it.
    std::string step;
    /// The time that the question is about.
    Figure figure = Figure::Total;
    /// Of a user's kernel that was rewritten for it: the revision that it was made from, and the findings that it
    /// mends.
    std::string original = {};
    std::vector<std::string> rewrites = {};

    static constexpr const char* present = "present";
    static constexpr const char* combined = "combined";
    static constexpr const char* onCpu = "cpu";
};

/// Derived from the samples by Trial::summarise, and the one source of every table, chart and export.
struct TrialSummary {
    std::array<Distribution, Names<Figure>::all.size()> figures;
    Phases phases;
    /// The median; 0 if it was not measured.
    double enqueueMs = 0;
    /// The medians.
    std::vector<double> stagesMs;
    std::map<Quantity, Seen> seen;
    /// Of the measured samples.
    int throttledSamples = 0;

    const Distribution& operator[](Figure figure) const { return figures[static_cast<std::size_t>(figure)]; }
};

struct Trial {
    Config config;
    /// Its place among the trials of its run, from 0.
    int rival = 0;
    InputRecord inputs;
    std::optional<TuneMark> tune;
    std::optional<ExperimentMark> experiment;
    std::uint64_t bytesMoved = 0;
    /// What a frame hands over and gets back. 0 if it was not recorded, or depends on the pixels.
    std::uint64_t inputBytes = 0;
    std::uint64_t outputBytes = 0;
    /// As Job::operations counts them; 0 if unknown.
    double operations = 0;
    Conditions conditions;
    std::optional<Launch> launch;
    /// As Job::stages names them.
    std::vector<std::string> stages;
    std::vector<Sample> samples;
    /// Of the sensors during its own turns, in order of time.
    std::vector<Reading> readings;
    /// Set for a paced or soak trial.
    std::optional<FrameCount> frames;
    std::optional<Energy> energy;
    /// The time that another tuner gives for it, which stands in for the median of its samples.
    std::optional<double> recordedMs;
    StopReason stopReason = StopReason::Running;
    /// How the output differed from the reference; unset if it was never looked at.
    std::optional<Difference> outputCheck;
    /// Of a user's kernel: digestOf() the bytes of its main output.
    std::string outputDigest;
    std::optional<Result> result;
    std::vector<ColdStart> coldStarts;
    std::optional<Finding> failure;
    std::vector<Finding> findings;
    TrialSummary summary;

    void summarise();

    /// "ok", or the reason for the failure.
    std::string status() const { return failure ? failure->message : "ok"; }

    /// A failed trial keeps its samples, but has no times to report.
    bool hasTimes() const { return !failure && summary[Figure::Total].count > 0; }

    bool hasFinding(const std::string& id) const;
    /// It failed, and not merely because it was stopped too soon.
    bool isFaulty() const { return failure && failure->id != stoppedEarly; }
    bool isFinalist() const { return tune && tune->isFinal; }

    /// The bytes that the job must move over kernel_ms, in GB/s.
    double bandwidth() const;
    /// That, as a share of the rate of a plain copy on the same processor.
    std::optional<double> bandwidthShare() const;

    /// Whether both did the same work, so that their times can be compared.
    bool isRivalOf(const Trial& other) const;
    bool ranWith(const Trial& other) const
    {
        return !config.isRecorded() && conditions.runStartedAt == other.conditions.runStartedAt &&
               conditions.host == other.conditions.host;
    }
};

using TrialList = std::vector<const Trial*>;

template <class Trials>
TrialList listOf(const Trials& trials)
{
    TrialList list;
    for (const Trial& trial : trials)
        list.push_back(&trial);
    return list;
}

/// Those of the tuning with this id.
TrialList trialsOfPlan(const TrialList& trials, const std::string& planId);
TrialList trialsOfExperiment(const TrialList& trials, const std::string& id);

/// A trial, and the number by which the user knows it.
struct NumberedTrial {
    int number = 0;
    const Trial* trial = nullptr;
    /// What a chart calls it instead.
    std::string name = {};
};

std::vector<NumberedTrial> numberFromOne(const TrialList& trials);

} // namespace jetdyno
