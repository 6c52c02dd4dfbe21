#pragma once

#include "core/measure/statistics.h"

#include <optional>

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
    Figure figure = Figure::Total;
    /// If even the quickest of the first few samples is slower than this, the trial ends with those.
    std::optional<double> dropAboveMs;
    /// For a percentile, which needs more samples than a median.
    bool needsTail = false;
};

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

    /// Either of these makes each trial one unbroken run of frames: at a camera's rate, and for so long.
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

    bool isUnbroken() const { return fps || durationMs; }
    double unbrokenLengthMs() const;
    double sensorPeriodMs() const;

    /// Throws InputError.
    void validate() const;

    bool operator==(const Sampling& other) const;
};

constexpr double highestFps = 10'000;
constexpr double longestDurationMs = 7 * 24 * 3600e3;

enum class StopReason { Running, Converged, TimeLimit, SampleCount, Stopped, Failed, Screened, Dropped };

template <>
struct Names<StopReason> {
    static constexpr const char* kind = "stop reason";
    static constexpr std::array all{"running", "converged", "time-limit", "sample-count",
                                    "stopped", "failed",    "screened",   "dropped"};
};

/// A count of samples and the time that they took.
struct Tally {
    int samples = 0;
    double ms = 0;
};

/// The rules of one burst: first warm-up, then measured samples.
bool isWarm(const Tally& warmUp, const Sampling& sampling = {});
bool isBurstOver(const Sampling& sampling, const Tally& burst, int measuredInTrial, const std::vector<Sample>& samples);

/// Asked after each burst. `trial` counts measured samples, but the time of warm-up too.
StopReason judgeTrial(const Sampling& sampling, const std::vector<Sample>& samples, const Tally& trial);

/// From 0 to 1, assuming that the trial does not converge early.
double trialProgress(const Sampling& sampling, const Tally& trial);

} // namespace jetdyno
