#pragma once

#include "core/support/json_fwd.h"
#include "core/workload/metric.h"

namespace jetdyno {

constexpr int mostSamples = 1'000'000;

/// `Root` asks for authorisation if need be, to read what only root can.
enum class SensorUse { Off, On, Root };

template <>
struct Names<SensorUse> {
    static constexpr const char* kind = "use of sensors";
    static constexpr std::array all{"off", "on", "root"};
};

/// One short burst, enough to rank a point of a search.
struct Screening {
    Metric metric = Metric::Total;
    /// If even the quickest of the first few samples is slower than this, the trial ends with those.
    std::optional<double> dropAboveMs;
    /// For a percentile, which needs more samples than a median.
    bool needsTail = false;
};

/// How long to measure, and under what conditions.
struct Sampling {
    /// Take exactly this many measured samples, however long that takes.
    std::optional<int> samples;
    /// The most time that a trial spends on samples, unless `samples` is set.
    double timeLimitMs = 3000;
    bool flushL2 = true;
    /// Nothing is drawn while a burst runs.
    bool quiet = true;
    /// Off where only the output matters, and the times are thrown away.
    bool warmUp = true;

    /// Setting either makes each trial one continuous run of frames: paced at a camera's rate, or of a fixed duration.
    std::optional<double> fps;
    std::optional<double> durationMs;

    SensorUse sensors = SensorUse::On;
    /// Ends each trial with as many frames as the power sensor needs.
    bool energy = false;

    /// Set only by the tuner, and left out of comparisons.
    std::optional<Screening> screening;
    /// Each trial is then also run in fresh processes: from cold, and under compute-sanitizer.
    bool coldStart = false;
    bool sanitize = false;

    bool isContinuous() const { return fps || durationMs; }
    double continuousLengthMs() const;
    double sensorPeriodMs() const;

    /// Throws InputError.
    void validate() const;

    bool operator==(const Sampling& other) const;
};

/// Throws InputError if a program's launch cannot be measured so.
void requireReplayable(const Sampling& sampling);

constexpr double highestFps = 10'000;
constexpr double longestDurationMs = 7 * 24 * 3600e3;

void to_json(Json& json, const Sampling& sampling);
void from_json(const Json& json, Sampling& sampling);

} // namespace jetdyno
