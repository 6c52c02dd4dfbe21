#include "core/diagnose/explanation.h"

#include "core/diagnose/endings.h"
#include "core/diagnose/lab.h"
#include "core/support/lists.h"
#include "core/tune/podium.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

template <class Predicate>
TrialList trialsWith(const TrialList& trials, Predicate predicate)
{
    return filtered(trials, [&](const Trial* trial) { return predicate(*trial); });
}

/// Those that a change of the subject could be among.
TrialList relativesOf(const Trial& subject, const TrialList& all)
{
    return trialsWith(all, [&](const Trial& trial) {
        return trial.config.workload == subject.config.workload && trial.inputs == subject.inputs &&
               (trial.hasTimes() || trial.isFaulty()) && trial.stopReason != StopReason::Running &&
               trial.conditions.host == subject.conditions.host &&
               trial.conditions.flushL2 == subject.conditions.flushL2 &&
               trial.frames.value_or(FrameCount{}).fps == subject.frames.value_or(FrameCount{}).fps;
    });
}

const Trial* latestOf(const Change& change, const Trial& subject, const TrialList& relatives)
{
    const auto found = std::find_if(relatives.rbegin(), relatives.rend(), [&](const Trial* trial) {
        // The board may have been switched by hand between the two.
        return (trial->config.own.isSet() ? changeOf(*trial) == change
                                          : trial->config == change.config && !change.startsCold) &&
               (trial->config.power != subject.config.power ||
                describe(trial->conditions.power) == describe(subject.conditions.power));
    });
    return found != relatives.rend() ? *found : nullptr;
}

/// The subject as it was measured in turns with that trial, if it was.
const Trial& baselineFor(const Trial& tried, const Trial& subject, const TrialList& relatives)
{
    const auto found = std::find_if(relatives.begin(), relatives.end(), [&](const Trial* trial) {
        return trial->ranWith(tried) && trial->config == subject.config && trial->hasTimes();
    });
    return found != relatives.end() ? **found : subject;
}

enum class Standing { Holds, Refuted, Unsupported };

Standing putToTheProof(Advice& advice, const TrialList& relatives)
{
    std::size_t tries = 0;
    const auto costOf = [&](const Trial& trial) {
        return trial.hasTimes() ? trial.summary[advice.figure].median : std::numeric_limits<double>::infinity();
    };
    for (const Change& change : advice.changes) {
        const Trial* trial = latestOf(change, *advice.subject, relatives);
        tries += trial != nullptr ? 1 : 0;
        if (trial != nullptr && (advice.tried == nullptr || costOf(*trial) < costOf(*advice.tried)))
            advice.tried = trial;
    }
    if (advice.tried == nullptr || !advice.tried->hasTimes())
        return advice.isHunch ? Standing::Unsupported : Standing::Holds;

    const Gain gain = gainOf(baselineFor(*advice.tried, *advice.subject, relatives), *advice.tried, advice.figure);
    const bool isWorthIt = gain.beforeMs <= 0 || gain.afterMs <= (advice.isHunch ? 0.85 : 0.95) * gain.beforeMs;
    if (advice.isHunch && !(isWorthIt && gain.outcome == Outcome::Faster)) {
        advice.gain = gain;
        return tries == advice.changes.size() ? Standing::Refuted : Standing::Unsupported;
    }
    // One change that gains nothing says little while others are untried, and nothing about what a sensor has seen.
    const bool isFact =
        (advice.id == noisyMachine || advice.id == throttledClocks) && advice.subject->hasFinding(advice.id);
    if (!isWorthIt && (tries < advice.changes.size() || isFact)) {
        advice.tried = nullptr;
        return Standing::Holds;
    }
    advice.gain = gain;
    if (isWorthIt)
        advice.lostMs = std::max(gain.beforeMs - gain.afterMs, 0.0);
    // Nothing but the precision or the cap differs in a rewritten kernel.
    advice.isLikely = advice.isLikely && !(advice.isProven() && advice.id != cause::lowOccupancy &&
                                           !changeOf(*advice.tried).rewrites.empty());
    return isWorthIt ? Standing::Holds : Standing::Refuted;
}

/// What a measured fix has taken off the kernel's time cannot also be the doing of a cause that is only suspected.
void leaveRoomForProven(std::vector<Advice>& findings)
{
    double proven = 0;
    for (const Advice& advice : findings)
        proven = std::max(proven, advice.isProven() && advice.figure == Figure::Kernel ? advice.lostMs : 0);
    for (Advice& advice : findings) {
        if (!advice.gain && advice.figure == Figure::Kernel && advice.isLikely)
            advice.lostMs = std::max(advice.lostMs - proven, 0.0);
    }
}

/// Of each cause, only the trial that suffers most from it is told.
void keepWorst(std::vector<Advice>& list, Advice advice)
{
    const auto known = std::find_if(list.begin(), list.end(), [&](const Advice& each) { return each.id == advice.id; });
    if (known == list.end())
        list.push_back(std::move(advice));
    else if (!known->subject->failure && (advice.subject->failure || advice.lostMs > known->lostMs))
        *known = std::move(advice);
}

void addCausesOf(Subject subject, bool isMain, Figure figure, const TrialList& all, Explanation& explanation)
{
    const TrialList relatives = relativesOf(subject.trial, all);
    for (const Trial* trial : relatives) {
        if (trial->config == subject.config && !trial->coldStarts.empty())
            subject.coldStarts = trial->coldStarts;
    }

    std::vector<Advice> found;
    for (Advice& advice : suspectsOf(subject)) {
        const bool spoilsTimes = subject.trial.failure || advice.id == noisyMachine || advice.id == throttledClocks;
        const bool isOnHost = advice.figure != Figure::Kernel && !advice.isOneOff && advice.id != cause::launchBound;
        if (!spoilsTimes && ((!isMain && advice.id != cause::mixedCores) || (figure == Figure::Kernel && isOnHost)))
            continue;
        const Standing standing = putToTheProof(advice, relatives);
        if (standing == Standing::Holds)
            found.push_back(std::move(advice));
        else if (standing == Standing::Refuted)
            keepWorst(explanation.ruledOut, std::move(advice));
    }
    leaveRoomForProven(found);
    for (Advice& advice : found)
        keepWorst(explanation.findings, std::move(advice));
}

/// The trials that the findings are about, and those among which the best is sought.
struct Scope {
    TrialList subjects;
    TrialList field;
    std::optional<ExperimentMark> experiment = {};
};

Scope scopeOf(const TrialList& shown, const TrialList& all)
{
    const Trial& last = *shown.back();
    if (last.experiment && !isCase(*last.experiment)) {
        const TrialList field = trialsOfExperiment(all, last.experiment->id);
        if (!field.empty() && (shown.size() > 1 || &last == field.back() || &last == field.front()))
            return {{field.front()}, field, field.back()->experiment};
    }
    if (last.tune && shown.size() > 1) {
        const TrialList field =
            trialsWith(trialsOfPlan(all, last.tune->planId), [&](const Trial& trial) { return trial.isRivalOf(last); });
        if (const Trial* gpu = fastestOn(Processor::Gpu, shown, figureOf(last.tune->objective)))
            return {{gpu}, field};
    }
    // More could not be told apart.
    constexpr std::ptrdiff_t mostSubjects = 24;
    TrialList rivals = trialsWith(shown, [&](const Trial& trial) { return trial.isRivalOf(last); });
    rivals.erase(rivals.begin(), rivals.end() - std::min(mostSubjects, static_cast<std::ptrdiff_t>(rivals.size())));
    return {rivals, rivals};
}

std::optional<Recommendation> recommend(const TrialList& field, Figure figure)
{
    const Trial& present = *field.front();
    Recommendation best{&present, nullptr, {}};
    for (const Trial* trial : field) {
        if (!trial->hasTimes())
            continue;
        const Gain gain = gainOf(baselineFor(*trial, present, field), *trial, figure);
        // A change is worth making only for a gain that would show in the user's own program.
        const bool isBetter = gain.outcome == Outcome::Faster && !(trial->config == present.config) &&
                              (gain.beforeMs <= 0 || gain.afterMs < 0.97 * gain.beforeMs);
        if (trial == &present ||
            (isBetter && (best.best == nullptr || best.best == &present || gain.afterMs < best.gain.afterMs)))
            best = {&present, trial, gain};
    }
    return best.best != nullptr ? std::optional(best) : std::nullopt;
}

} // namespace

Explanation explain(const TrialList& shown, const TrialList& all, const Machine& machine, const Catalogue& catalogue,
                    Figure figure)
{
    Explanation explanation;
    const TrialList finished = trialsWith(shown, [](const Trial& trial) {
        return trial.stopReason != StopReason::Running && !trial.config.isRecorded();
    });
    if (finished.empty())
        return explanation;
    Scope scope = scopeOf(finished, all);
    figure = scope.experiment ? scope.experiment->figure : figure;

    const auto isOnGpu = [](const Trial* trial) { return trial->config.processor == Processor::Gpu; };
    const bool hasGpu = std::any_of(scope.subjects.begin(), scope.subjects.end(), isOnGpu);
    for (const Trial* trial : scope.subjects)
        addCausesOf({*trial, machine, catalogue}, isOnGpu(trial) == hasGpu, figure, all, explanation);
    std::vector<Advice>& findings = explanation.findings;
    // A cause that one rival suffers from is not ruled out by another.
    std::vector<Advice>& ruledOut = explanation.ruledOut;
    for (const Advice& found : findings)
        removeWhere(ruledOut, [&](const Advice& advice) { return advice.id == found.id; });
    std::stable_sort(findings.begin(), findings.end(), [](const Advice& left, const Advice& right) {
        return std::pair(left.subject->failure.has_value(), left.lostMs) >
               std::pair(right.subject->failure.has_value(), right.lostMs);
    });
    explanation.hasSeveralSubjects = std::count_if(scope.subjects.begin(), scope.subjects.end(),
                                                   [&](const Trial* trial) { return isOnGpu(trial) == hasGpu; }) > 1 ||
                                     std::any_of(findings.begin(), findings.end(), [&](const Advice& advice) {
                                         return isOnGpu(advice.subject) != hasGpu;
                                     });

    for (const Advice& advice : findings) {
        if (advice.isProven() && advice.tried != nullptr)
            scope.field.push_back(advice.tried);
    }
    for (Advice& ending : endingsOf(scope.field, findings, machine, catalogue, figure))
        findings.push_back(std::move(ending));
    if (scope.experiment && scope.experiment->kind == diagnosisKind)
        explanation.recommendation = recommend(trialsOfExperiment(all, scope.experiment->id), figure);
    return explanation;
}

std::string describe(const Recommendation& recommendation)
{
    const Gain& gain = recommendation.gain;
    if (recommendation.best == recommendation.present)
        return fmt::format("Keep {}: nothing that was tried is clearly faster {}.",
                           describe(recommendation.best->config), gain.measure);
    return fmt::format("Use {}: {}.", describeChange(recommendation.present->config, changeOf(*recommendation.best)),
                       describe(gain));
}

} // namespace jetdyno
