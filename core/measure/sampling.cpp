#include "core/measure/sampling.h"

#include "core/support/arithmetic.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno {
namespace {

// Long enough for caches and a clock governor to settle. The cap keeps a tiny job's warm-up from filling the session.
constexpr Tally warmUpLength{50, 25};
// Short enough that drift reaches all rivals alike and that a quiet window still looks live.
constexpr Tally burstLength{100, 150};
constexpr int fewestBurstSamples = 2;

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

} // namespace

void Sampling::validate() const
{
    if (samples && (*samples < 1 || *samples > mostSamples))
        throw InputError(fmt::format("the number of samples must be from 1 to {}, not {}", mostSamples, *samples));
    if (!(timeLimitMs > 0))
        throw InputError("the time limit must be more than 0 seconds");
}

bool isWarm(const Tally& warmUp)
{
    return warmUp.samples >= warmUpLength.samples || warmUp.ms >= warmUpLength.ms;
}

bool isBurstOver(const Sampling& sampling, const Tally& burst, int measuredInTrial)
{
    if (sampling.samples && measuredInTrial >= *sampling.samples)
        return true;
    // Even a small fixed count is spread over several turns.
    if (sampling.samples && burst.samples >= divideRoundingUp(*sampling.samples, 6))
        return true;
    return burst.samples >= burstLength.samples || (burst.ms >= burstLength.ms && burst.samples >= fewestBurstSamples);
}

StopReason judgeTrial(const Sampling& sampling, const std::vector<Sample>& samples, const Tally& trial)
{
    if (sampling.samples)
        return trial.samples >= *sampling.samples ? StopReason::SampleCount : StopReason::Running;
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
