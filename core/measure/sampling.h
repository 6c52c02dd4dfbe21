#pragma once

#include "core/measure/statistics.h"

#include <optional>

namespace jetdyno {

constexpr int mostSamples = 1'000'000;

/// How long to measure, and under what conditions.
struct Sampling {
    /// Take exactly this many measured samples, however long that takes.
    std::optional<int> samples;
    /// Otherwise, the most time that a trial spends on samples.
    double timeLimitMs = 3000;
    bool flushL2 = true;
    /// Nothing is drawn while a burst runs.
    bool quiet = true;
    /// Off where only the output matters, and the times are thrown away.
    bool warmUp = true;

    /// Throws InputError.
    void validate() const;

    bool operator==(const Sampling& other) const
    {
        return samples == other.samples && timeLimitMs == other.timeLimitMs && flushL2 == other.flushL2 &&
               quiet == other.quiet && warmUp == other.warmUp;
    }
};

enum class StopReason { Running, Converged, TimeLimit, SampleCount, Stopped, Failed };

template <>
struct Names<StopReason> {
    static constexpr const char* kind = "stop reason";
    static constexpr std::array all{"running", "converged", "time-limit", "sample-count", "stopped", "failed"};
};

/// A count of samples and the time that they took.
struct Tally {
    int samples = 0;
    double ms = 0;
};

/// The rules of one burst: first warm-up, then measured samples.
bool isWarm(const Tally& warmUp);
bool isBurstOver(const Sampling& sampling, const Tally& burst, int measuredInTrial);

/// Asked after each burst. `trial` counts measured samples, but the time of warm-up too.
StopReason judgeTrial(const Sampling& sampling, const std::vector<Sample>& samples, const Tally& trial);

/// From 0 to 1, assuming that the trial does not converge early.
double trialProgress(const Sampling& sampling, const Tally& trial);

} // namespace jetdyno
