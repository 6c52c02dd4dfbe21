#include "core/tune/tuning_summary.h"

#include "core/support/lists.h"

namespace jetdyno {
namespace {

double pixelsOf(const ImageFormat& format)
{
    return static_cast<double>(format.width) * format.height;
}

/// A search's best was also its luckiest, so it gives way to the finals of its profile and board.
TrialList candidatesOf(const TrialList& trials)
{
    const auto stageOf = [](const Trial* trial) {
        return std::tuple(toText(trial->config.power), trial->conditions.host, trial->config.processor);
    };
    std::set<std::tuple<std::string, std::string, Processor>> haveFinals;
    for (const Trial* trial : trials) {
        if (trial->isFinalist())
            haveFinals.insert(stageOf(trial));
    }
    return filtered(trials,
                    [&](const Trial* trial) { return trial->isFinalist() || haveFinals.count(stageOf(trial)) == 0; });
}

/// The trials that have a cost, lowest first.
TrialList bestFirst(const TrialList& trials, Objective objective)
{
    TrialList ranked = filtered(trials, [&](const Trial* trial) { return costOf(*trial, objective).has_value(); });
    std::stable_sort(ranked.begin(), ranked.end(), [&](const Trial* left, const Trial* right) {
        return costOf(*left, objective) < costOf(*right, objective);
    });
    return ranked;
}

template <class Test>
const Trial* firstWith(const TrialList& trials, const Test& test)
{
    const auto found = findWhere(trials, test);
    return found != trials.end() ? *found : nullptr;
}

std::optional<TuningSummary> summariseJob(const TrialList& trials, Objective objective)
{
    const TrialList candidates = candidatesOf(trials);
    // A replay flips bits so that its check can still fail.
    const TrialList ranked = filtered(bestFirst(candidates, objective), [](const Trial* trial) {
        return !trial->hasFinding(finding::emptyCheck) || trial->config.isReplayed();
    });
    if (ranked.empty())
        return std::nullopt;
    TuningSummary summary;
    summary.objective = objective;
    summary.best = ranked.front();
    const Processor winner = summary.best->config.processor;
    summary.runnerUp = firstWith(ranked, [&](const Trial* trial) { return trial->config.processor != winner; });
    const auto startOf = [&](bool onWinner) {
        return firstWith(candidates, [&](const Trial* trial) {
            return trial->tune && trial->tune->isStart && (trial->config.processor == winner) == onWinner &&
                   costOf(*trial, objective);
        });
    };
    summary.start = startOf(true);
    summary.runnerUpStart = startOf(false);
    summary.ties = filtered(ranked, [&](const Trial* trial) {
        return trial != summary.best && trial->isFinalist() &&
               compareTrials(*summary.best, *trial, objective).outcome != Outcome::Faster;
    });

    TrialList searched = filtered(trials, std::not_fn(std::mem_fn(&Trial::isFinalist)));
    summary.tried = searched.size();
    summary.failed = filtered(searched, std::mem_fn(&Trial::isFaulty)).size();
    const TrialList otherBlocks =
        filtered(searched, [&](const Trial* trial) { return !(trial->config.block == summary.best->config.block); });
    summary.needsItsBlock = summary.failed > 0 && !otherBlocks.empty() &&
                            allOf(otherBlocks, [](const Trial* trial) { return trial->failure.has_value(); });
    searched = bestFirst(searched, objective);
    const TrialList finalists = filtered(candidates, std::mem_fn(&Trial::isFinalist));
    for (const Trial* trial : searched) {
        if (costOf(*trial, objective) > 1.02 * costOf(*searched.front(), objective).value_or(0))
            break;
        const auto isItsFinal = [&](const Trial* other) { return other->config == trial->config; };
        if (trial != summary.best && !anyOf(finalists, isItsFinal))
            summary.near.push_back(trial);
    }
    return summary;
}

std::vector<TrialList> byJob(const TrialList& trials)
{
    std::vector<TrialList> jobs;
    for (const Trial* trial : trials) {
        const auto job = findWhere(jobs, [&](const TrialList& each) { return each.front()->hasSameWorkAs(*trial); });
        (job != jobs.end() ? *job : jobs.emplace_back()).push_back(trial);
    }
    std::stable_sort(jobs.begin(), jobs.end(), [](const TrialList& left, const TrialList& right) {
        return pixelsOf(left.front()->inputs.format) < pixelsOf(right.front()->inputs.format);
    });
    return jobs;
}

} // namespace

std::optional<Comparison> TuningSummary::gain() const
{
    return start != nullptr ? std::optional(compareTrials(*best, *start, objective)) : std::nullopt;
}

std::vector<TuningSummary> summariseTuning(const TrialList& trials, Objective objective)
{
    std::vector<TuningSummary> summaries;
    for (const TrialList& job : byJob(trials)) {
        if (std::optional<TuningSummary> summary = summariseJob(job, objective))
            summaries.push_back(std::move(*summary));
    }
    return summaries;
}

const Trial* latestWinner(const TrialList& trials)
{
    if (trials.empty() || !trials.back()->tune)
        return nullptr;
    const TuneMark& mark = *trials.back()->tune;
    const std::vector<TuningSummary> summaries = summariseTuning(trialsOfPlan(trials, mark.planId), mark.objective);
    return summaries.empty() ? nullptr : summaries.back().best;
}

std::vector<SizeStep> sizeSteps(const TrialList& trials, Metric metric)
{
    const auto workAtAnySize = [](Config config) {
        config.parameters.erase(lengthParameter);
        return std::pair(config.workload, config.parameters);
    };
    std::vector<SizeStep> steps;
    for (const TrialList& job : byJob(trials)) {
        const Trial& first = *job.front();
        const Trial& last = *trials.back();
        if (workAtAnySize(first.config) != workAtAnySize(last.config) || first.inputs.count != last.inputs.count ||
            !(first.inputs.format.pixel == last.inputs.format.pixel) || !first.hasInputs())
            continue;
        // The finalists were chosen by one metric, and may not include the best by another.
        const bool wasTunedForIt = last.tune && last.tune->objective == objectiveOf(metric);
        const TrialList ranked = bestFirst(wasTunedForIt ? candidatesOf(job) : job, objectiveOf(metric));
        const auto on = [&](Processor processor) {
            return firstWith(ranked, [&](const Trial* trial) { return trial->config.processor == processor; });
        };
        if (!ranked.empty())
            steps.push_back({first.inputs.format, on(Processor::Cpu), on(Processor::Gpu),
                             first.config.parameters.count(lengthParameter) > 0});
    }
    return steps;
}

std::optional<std::size_t> findCrossover(const std::vector<SizeStep>& steps, Metric metric)
{
    std::optional<std::size_t> first;
    for (std::size_t index = steps.size(); index-- > 0;) {
        const SizeStep& step = steps[index];
        if (step.cpu == nullptr || step.gpu == nullptr)
            continue;
        if (step.gpu->summary[metric].median >= step.cpu->summary[metric].median)
            break;
        first = index;
    }
    return first;
}

} // namespace jetdyno
