#include "core/summary/verdict.h"
#include "core/support/lists.h"
#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

std::string describeGain(const TuningSummary& summary)
{
    const std::optional<Comparison> gain = summary.gain();
    if (!gain)
        return {};
    if (summary.start->config == summary.best->config)
        return "That is the starting point. ";
    const std::string start =
        fmt::format("the starting point ({}: {})", describe(summary.start->config),
                    formatCost(costOf(*summary.start, summary.objective).value_or(0), summary.objective));
    if (gain->outcome != Outcome::Faster)
        return fmt::format("No clear gain over {}. ", start);
    return fmt::format("{} {} than {}. ", formatFactor(gain->speedup),
                       summary.objective == Objective::Energy ? "less" : "faster", start);
}

std::string counted(std::size_t count, const char* one, const char* several)
{
    return fmt::format("{} {}", formatCount(static_cast<double>(count)), count == 1 ? one : several);
}

} // namespace

Verdict tuningVerdict(const TuningSummary& summary)
{
    const Trial& best = *summary.best;
    const auto cost = [&](const Trial& trial) {
        return formatCost(costOf(trial, summary.objective).value_or(0), summary.objective);
    };
    const std::string tried = formatCount(static_cast<double>(summary.tried));
    Verdict verdict;
    verdict.winner = best.config.processor;
    if (best.importedMs) {
        verdict.headline = fmt::format("Best of {} recorded points: {}.", tried, cost(best));
        verdict.detail = toText(best.config.tuning) + ". ";
    } else {
        verdict.headline =
            fmt::format("Best of {}: {}, at {} {}.", tried, describe(best.config), cost(best),
                        summary.objective == Objective::Energy ? "a frame" : lowerCase(titleOf(summary.objective)));
        verdict.detail = describeGain(summary);
    }
    if (const std::string notes = describeCheckNotes({&best}); !notes.empty())
        verdict.detail += trimmed(notes) + " ";
    if (summary.failed > 0)
        verdict.detail += counted(summary.failed, "point", "points") + " failed. ";
    if (summary.needsItsBlock)
        verdict.detail += "No other block works. If macros give a tile's size, tie them to the block with flags such "
                          "as -DTILE_X=block.x. ";
    if (!summary.ties.empty())
        verdict.detail += counted(summary.ties.size(), "finalist ties", "finalists tie") + " with it. ";
    if (!summary.near.empty())
        verdict.detail +=
            counted(summary.near.size(), "other point", "other points") + " came within 2% in the search. ";
    if (const Trial* other = summary.runnerUp) {
        verdict.detail += fmt::format("The best on the {} is {} ({})", titleOf(other->config.processor), cost(*other),
                                      describeSetup(other->config));
        const Comparison gain = summary.runnerUpStart != nullptr
                                    ? compareTrials(*other, *summary.runnerUpStart, summary.objective)
                                    : Comparison{};
        verdict.detail += gain.outcome == Outcome::Faster
                              ? fmt::format(", a gain of {} over its start. ", formatFactor(gain.speedup))
                              : ". ";
    }
    if (best.hasFinding(finding::noisyMachine))
        verdict.detail += "Threads had to wait for cores, so these times are not to be trusted. ";
    verdict.detail = collapseWhitespace(verdict.detail);
    return verdict;
}

std::string describeCrossover(const std::vector<SizeStep>& steps, Metric metric)
{
    const auto hasBoth = [](const SizeStep& step) { return step.cpu != nullptr && step.gpu != nullptr; };
    if (countWhere(steps, hasBoth) < 2)
        return {};
    const std::optional<std::size_t> first = findCrossover(steps, metric);
    if (!first)
        return "the CPU is still ahead at the largest size";
    if (std::none_of(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(*first), hasBoth))
        return "the GPU is ahead at every size";
    const Dim3 size{steps[*first].format.width, steps[*first].format.height};
    return fmt::format("the GPU is ahead from {} on", steps[*first].isArray
                                                          ? formatCount(static_cast<double>(size.count())) + " elements"
                                                          : toText(size));
}

std::string describeCrossovers(const TrialList& trials)
{
    const std::string hostToHost = describeCrossover(sizeSteps(trials, Metric::Total), Metric::Total);
    return hostToHost.empty() ? ""
                              : fmt::format("Host to host, {}. With the data resident, {}.", hostToHost,
                                            describeCrossover(sizeSteps(trials, Metric::Kernel), Metric::Kernel));
}

} // namespace jetdyno
