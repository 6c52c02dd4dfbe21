#include "core/report/tune_text.h"

#include "core/support/text.h"
#include "core/support/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno {
namespace {

std::string describeGain(const Podium& podium)
{
    const std::optional<Comparison> gain = podium.gain();
    if (!gain)
        return {};
    if (podium.start->config == podium.best->config)
        return "That is the starting point. ";
    const std::string start =
        fmt::format("the starting point ({}: {})", describe(podium.start->config),
                    formatCost(costOf(*podium.start, podium.objective).value_or(0), podium.objective));
    if (gain->outcome != Outcome::Faster)
        return fmt::format("No clear gain over {}. ", start);
    return fmt::format("{} {} than {}. ", formatFactor(gain->speedup),
                       podium.objective == Objective::Energy ? "less" : "faster", start);
}

std::string counted(std::size_t count, const char* one, const char* several)
{
    return fmt::format("{} {}", formatCount(static_cast<double>(count)), count == 1 ? one : several);
}

} // namespace

Verdict judgeTuning(const Podium& podium)
{
    const Trial& best = *podium.best;
    const auto cost = [&](const Trial& trial) {
        return formatCost(costOf(trial, podium.objective).value_or(0), podium.objective);
    };
    const std::string tried = formatCount(static_cast<double>(podium.tried));
    Verdict verdict;
    verdict.winner = best.config.processor;
    if (best.config.isRecorded()) {
        verdict.headline = fmt::format("Best of {} recorded points: {}.", tried, cost(best));
        verdict.detail = describeParameters(best.config.tuning) + ". ";
    } else {
        verdict.headline =
            fmt::format("Best of {}: {}, at {} {}.", tried, describe(best.config), cost(best),
                        podium.objective == Objective::Energy ? "a frame" : lowerCase(titleOf(podium.objective)));
        verdict.detail = describeGain(podium);
    }
    if (podium.failed > 0 && !best.config.isRecorded())
        verdict.detail += counted(podium.failed, "point", "points") + " failed. ";
    if (podium.needsItsBlock && best.config.own.isSet())
        verdict.detail += "No other block works. If macros give a tile's size, tie them to the block with flags such "
                          "as -DTILE_X=block.x. ";
    if (!podium.ties.empty())
        verdict.detail += counted(podium.ties.size(), "finalist ties", "finalists tie") + " with it. ";
    if (!podium.near.empty())
        verdict.detail +=
            counted(podium.near.size(), "other point", "other points") + " came within 2% in the search. ";
    if (const Trial* other = podium.runnerUp) {
        verdict.detail += fmt::format("The best on the {} is {} ({})", titleOf(other->config.processor), cost(*other),
                                      describeSetup(other->config));
        const Comparison gain = podium.runnerUpStart != nullptr
                                    ? compareTrials(*other, *podium.runnerUpStart, podium.objective)
                                    : Comparison{};
        verdict.detail += gain.outcome == Outcome::Faster
                              ? fmt::format(", a gain of {} over its start. ", formatFactor(gain.speedup))
                              : ". ";
    }
    if (best.hasFinding(noisyMachine))
        verdict.detail += "Threads had to wait for cores, so these times are not to be trusted. ";
    verdict.detail = squeezed(verdict.detail);
    return verdict;
}

std::string describeCrossover(const std::vector<SizeStep>& steps, Figure figure)
{
    const auto hasBoth = [](const SizeStep& step) { return step.cpu != nullptr && step.gpu != nullptr; };
    if (std::count_if(steps.begin(), steps.end(), hasBoth) < 2)
        return {};
    const std::optional<std::size_t> first = findCrossover(steps, figure);
    if (!first)
        return "the CPU is still ahead at the largest size";
    if (std::none_of(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(*first), hasBoth))
        return "the GPU is ahead at every size";
    const Dim2 size{steps[*first].format.width, steps[*first].format.height};
    return fmt::format("the GPU is ahead from {} on", steps[*first].isArray
                                                          ? formatCount(static_cast<double>(size.count())) + " elements"
                                                          : toText(size));
}

std::string describeCrossovers(const TrialList& trials)
{
    const std::string hostToHost = describeCrossover(sizeSteps(trials, Figure::Total), Figure::Total);
    return hostToHost.empty() ? ""
                              : fmt::format("Host to host, {}. With the data resident, {}.", hostToHost,
                                            describeCrossover(sizeSteps(trials, Figure::Kernel), Figure::Kernel));
}

} // namespace jetdyno
