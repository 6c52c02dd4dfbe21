#include "core/tune/podium.h"

#include "core/support/lists.h"

#include <algorithm>
#include <functional>

namespace jetdyno {
namespace {

double pixelsOf(const ImageFormat& format)
{
    return static_cast<double>(format.width) * format.height;
}

/// A search's best was also its luckiest, so it gives way to the finals of its profile and board.
TrialList contendersOf(const TrialList& trials)
{
    const auto stageOf = [](const Trial* trial) {
        return std::tuple(describe(trial->config.power), trial->conditions.host, trial->config.processor);
    };
    std::set<std::tuple<std::string, std::string, Processor>> haveFinals;
    for (const Trial* trial : trials) {
        if (trial->isFinalist())
            haveFinals.insert(stageOf(trial));
    }
    return filtered(trials,
                    [&](const Trial* trial) { return trial->isFinalist() || haveFinals.count(stageOf(trial)) == 0; });
}

/// Those that have a cost.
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
    const auto found = std::find_if(trials.begin(), trials.end(), test);
    return found != trials.end() ? *found : nullptr;
}

std::optional<Podium> podiumOf(const TrialList& trials, Objective objective)
{
    const TrialList contenders = contendersOf(trials);
    const TrialList ranked = bestFirst(contenders, objective);
    if (ranked.empty())
        return std::nullopt;
    Podium podium;
    podium.objective = objective;
    podium.best = ranked.front();
    const Processor winner = podium.best->config.processor;
    podium.runnerUp = firstWith(ranked, [&](const Trial* trial) { return trial->config.processor != winner; });
    const auto startOf = [&](bool onWinner) {
        return firstWith(contenders, [&](const Trial* trial) {
            return trial->tune && trial->tune->isStart && (trial->config.processor == winner) == onWinner &&
                   costOf(*trial, objective);
        });
    };
    podium.start = startOf(true);
    podium.runnerUpStart = startOf(false);
    for (const Trial* trial : ranked) {
        if (trial != podium.best && trial->isFinalist() &&
            compareTrials(*podium.best, *trial, objective).outcome != Outcome::Faster)
            podium.ties.push_back(trial);
    }

    TrialList searched = filtered(trials, std::not_fn(std::mem_fn(&Trial::isFinalist)));
    podium.tried = searched.size();
    std::size_t otherBlocks = 0;
    std::size_t otherBlocksFailed = 0;
    for (const Trial* trial : searched) {
        const bool isOtherBlock = !(trial->config.block == podium.best->config.block);
        podium.failed += trial->isFaulty() ? 1 : 0;
        otherBlocks += isOtherBlock ? 1 : 0;
        otherBlocksFailed += isOtherBlock && trial->failure ? 1 : 0;
    }
    podium.needsItsBlock = podium.failed > 0 && otherBlocks > 0 && otherBlocksFailed == otherBlocks;
    searched = bestFirst(searched, objective);
    for (const Trial* trial : searched) {
        if (costOf(*trial, objective) > 1.02 * costOf(*searched.front(), objective).value_or(0))
            break;
        const auto isItsFinal = [&](const Trial* other) {
            return other->isFinalist() && other->config == trial->config;
        };
        if (trial != podium.best && std::none_of(contenders.begin(), contenders.end(), isItsFinal))
            podium.near.push_back(trial);
    }
    return podium;
}

std::vector<TrialList> byJob(const TrialList& trials)
{
    std::vector<TrialList> jobs;
    for (const Trial* trial : trials) {
        const auto job = std::find_if(jobs.begin(), jobs.end(),
                                      [&](const TrialList& each) { return each.front()->isRivalOf(*trial); });
        (job != jobs.end() ? *job : jobs.emplace_back()).push_back(trial);
    }
    std::stable_sort(jobs.begin(), jobs.end(), [](const TrialList& left, const TrialList& right) {
        return pixelsOf(left.front()->inputs.format) < pixelsOf(right.front()->inputs.format);
    });
    return jobs;
}

} // namespace

std::optional<Comparison> Podium::gain() const
{
    return start != nullptr ? std::optional(compareTrials(*best, *start, objective)) : std::nullopt;
}

std::vector<Podium> podiumsOf(const TrialList& trials, Objective objective)
{
    std::vector<Podium> podiums;
    for (const TrialList& job : byJob(trials)) {
        if (std::optional<Podium> podium = podiumOf(job, objective))
            podiums.push_back(std::move(*podium));
    }
    return podiums;
}

const Trial* latestWinner(const TrialList& trials)
{
    if (trials.empty() || !trials.back()->tune)
        return nullptr;
    const TuneMark& mark = *trials.back()->tune;
    const std::vector<Podium> podiums = podiumsOf(trialsOfPlan(trials, mark.planId), mark.objective);
    return podiums.empty() ? nullptr : podiums.back().best;
}

std::vector<SizeStep> sizeSteps(const TrialList& trials, Figure figure)
{
    const auto workAtAnySize = [](Config config) {
        config.parameters.erase(lengthParameter);
        return describeWorkload(config);
    };
    std::vector<SizeStep> steps;
    for (const TrialList& job : byJob(trials)) {
        const Trial& own = *job.front();
        const Trial& last = *trials.back();
        if (workAtAnySize(own.config) != workAtAnySize(last.config) || own.inputs.count != last.inputs.count ||
            !(own.inputs.format.pixel == last.inputs.format.pixel) || own.config.isRecorded())
            continue;
        // The finalists were chosen by one figure, and may not hold the best by another.
        const bool wasTunedForIt = last.tune && last.tune->objective == objectiveOf(figure);
        const TrialList ranked = bestFirst(wasTunedForIt ? contendersOf(job) : job, objectiveOf(figure));
        const auto on = [&](Processor processor) {
            return firstWith(ranked, [&](const Trial* trial) { return trial->config.processor == processor; });
        };
        if (!ranked.empty())
            steps.push_back({own.inputs.format, on(Processor::Cpu), on(Processor::Gpu),
                             own.config.parameters.count(lengthParameter) > 0});
    }
    return steps;
}

std::optional<std::size_t> findCrossover(const std::vector<SizeStep>& steps, Figure figure)
{
    std::optional<std::size_t> first;
    for (std::size_t index = steps.size(); index-- > 0;) {
        const SizeStep& step = steps[index];
        if (step.cpu == nullptr || step.gpu == nullptr)
            continue;
        if (step.gpu->summary[figure].median >= step.cpu->summary[figure].median)
            break;
        first = index;
    }
    return first;
}

} // namespace jetdyno
