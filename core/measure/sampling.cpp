#include "core/measure/sampling.h"

#include "core/support/arithmetic.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace jetdyno {
namespace {

// Long enough for caches and a clock governor to settle. The cap keeps a tiny job's warm-up from filling the session.
constexpr Tally warmUpLength{50, 25};
// Short enough that drift reaches all rivals alike and that a quiet window still looks live.
constexpr Tally burstLength{100, 150};
constexpr int fewestBurstSamples = 2;

// One point of a search follows another with the clocks still up.
constexpr Tally screeningWarmUp{10, 8};
constexpr Tally screeningLength{40, 40};
constexpr Tally tailScreeningLength{300, 400};
constexpr int samplesBeforeDropping = 3;

constexpr double targetUncertainty = 0.01;
constexpr int fewestBurstsToConverge = 3;
constexpr int fewestSamplesToConverge = 20;
constexpr int mostSamplesUnasked = 5000;

bool hasConverged(const std::vector<Sample>& samples, int measured)
{
    if (measured < fewestSamplesToConverge || samples.back().burst + 1 < fewestBurstsToConverge)
        return false;
    const std::vector<Figure> figures = allValues<Figure>();
    return std::all_of(figures.begin(), figures.end(),
                       [&](Figure figure) { return summarise(samples, figure).uncertainty() <= targetUncertainty; });
}

bool isClearLoser(const Screening& screening, const std::vector<Sample>& samples, int measured)
{
    return screening.dropAboveMs && measured >= samplesBeforeDropping &&
           std::all_of(samples.end() - measured, samples.end(),
                       [&](const Sample& sample) { return sample.time(screening.figure) > screening.dropAboveMs; });
}

bool hasReached(const Tally& tally, const Tally& length)
{
    return tally.samples >= length.samples || tally.ms >= length.ms;
}

} // namespace

void Sampling::validate() const
{
    if (samples && (*samples < 1 || *samples > mostSamples))
        throw InputError(fmt::format("the number of samples must be from 1 to {}, not {}", mostSamples, *samples));
    if (!(timeLimitMs > 0))
        throw InputError("the time limit must be more than 0 seconds");
    if (fps && !(*fps >= 0.1 && *fps <= highestFps))
        throw InputError(fmt::format("the frame rate must be from 0.1 to {:.0f}, not {}", highestFps, *fps));
    if (durationMs && !(*durationMs >= 1 && *durationMs <= longestDurationMs))
        throw InputError("the duration must be from a millisecond to a week");
    if (durationMs && samples)
        throw InputError("give either a duration or a number of samples, not both");
    if (energy && isUnbroken() && unbrokenLengthMs() < 4000)
        throw InputError("a paced or soak run must last 4 seconds for its energy to be measured");
    if (energy && sensors == SensorUse::Off)
        throw InputError("energy cannot be measured with the sensors off");
}

double Sampling::unbrokenLengthMs() const
{
    // Long enough for the power sensor.
    constexpr double usualMs = 5000;
    return samples && fps ? *samples * 1000 / *fps : durationMs.value_or(usualMs);
}

double Sampling::sensorPeriodMs() const
{
    // A prime, so that readings do not keep falling on the same moment of a paced frame.
    constexpr double shortestMs = 97;
    constexpr double mostReadings = 2000;
    return isUnbroken() ? shortestMs * std::ceil(unbrokenLengthMs() / mostReadings / shortestMs) : shortestMs;
}

bool Sampling::operator==(const Sampling& other) const
{
    const auto fields = [](const Sampling& each) {
        return std::tie(each.samples, each.timeLimitMs, each.flushL2, each.quiet, each.warmUp, each.fps,
                        each.durationMs, each.sensors, each.energy, each.coldStart, each.sanitize);
    };
    return fields(*this) == fields(other);
}

bool isWarm(const Tally& warmUp, const Sampling& sampling)
{
    return hasReached(warmUp, sampling.screening ? screeningWarmUp : warmUpLength);
}

bool isBurstOver(const Sampling& sampling, const Tally& burst, int measuredInTrial, const std::vector<Sample>& samples)
{
    if (const auto& screening = sampling.screening) {
        return isClearLoser(*screening, samples, burst.samples) ||
               (burst.samples >= fewestSamplesForInterval &&
                hasReached(burst, screening->needsTail ? tailScreeningLength : screeningLength));
    }
    if (sampling.samples && measuredInTrial >= *sampling.samples)
        return true;
    // Even a small fixed count is spread over several turns.
    if (sampling.samples && burst.samples >= divideRoundingUp(*sampling.samples, 6))
        return true;
    return burst.samples >= burstLength.samples || (burst.ms >= burstLength.ms && burst.samples >= fewestBurstSamples);
}

StopReason judgeTrial(const Sampling& sampling, const std::vector<Sample>& samples, const Tally& trial)
{
    if (sampling.screening)
        return isClearLoser(*sampling.screening, samples, trial.samples) ? StopReason::Dropped : StopReason::Screened;
    if (sampling.samples)
        return trial.samples >= *sampling.samples ? StopReason::SampleCount : StopReason::Running;
    if (sampling.isUnbroken())
        return trial.ms >= sampling.unbrokenLengthMs() && trial.samples > 0 ? StopReason::TimeLimit
                                                                            : StopReason::Running;
    if (hasConverged(samples, trial.samples))
        return StopReason::Converged;
    if (trial.samples >= mostSamplesUnasked)
        return StopReason::SampleCount;
    const bool outOfTime = trial.ms >= sampling.timeLimitMs && trial.samples >= fewestSamplesForInterval;
    return outOfTime ? StopReason::TimeLimit : StopReason::Running;
}

double trialProgress(const Sampling& sampling, const Tally& trial)
{
    const double byCount = static_cast<double>(trial.samples) / sampling.samples.value_or(mostSamplesUnasked);
    return std::min(sampling.samples ? byCount : std::max(byCount, trial.ms / sampling.timeLimitMs), 1.0);
}

} // namespace jetdyno
