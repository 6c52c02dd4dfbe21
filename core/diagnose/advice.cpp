#include "core/diagnose/advice.h"

#include "core/measure/trial_comparison.h"
#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

void addChangesOnGpu(std::vector<std::string>& parts, const Config& from, const Config& to)
{
    if (from.memory != to.memory || from.hints != to.hints)
        parts.push_back(nameOf(to.memory) + " memory" + (to.hints ? " with hints" : ""));
    if (!(from.block == to.block))
        parts.push_back("block " + toText(to.block));
    if (!(from.grid == to.grid))
        parts.push_back("grid " + gridText(to.grid));
    if (from.tuning != to.tuning)
        parts.push_back(to.tuning.empty() ? "the default parameters" : describeParameters(to.tuning));
}

std::string describeRewrite(const std::string& id)
{
    return id == cause::debugBuild        ? "a build without -G"
           : id == cause::doublePrecision ? "floats for its doubles"
           : id == cause::spills          ? "no cap on its registers"
                                          : "a cap of 64 registers";
}

} // namespace

Change changeOf(const Trial& trial)
{
    Change change{trial.config};
    if (trial.experiment && !trial.experiment->rewrites.empty()) {
        change.rewrites = trial.experiment->rewrites;
        change.config.own = {trial.config.own.path, trial.experiment->original};
        change.config.variant = "rev-" + trial.experiment->original.substr(0, 6);
    }
    return change;
}

std::string describeChange(const Config& from, const Change& to)
{
    const Config& config = to.config;
    if (from.processor != config.processor)
        return describe(config);
    std::vector<std::string> parts;
    std::transform(to.rewrites.begin(), to.rewrites.end(), std::back_inserter(parts), describeRewrite);
    if (from.variant != config.variant)
        parts.push_back("the " + config.variant + " variant");
    for (const auto& [name, value] : config.parameters) {
        if (from.parameters.count(name) == 0 || from.parameters.at(name) != value)
            parts.push_back(fmt::format("{}={}", name, value));
    }
    addChangesOnGpu(parts, from, config);
    if (from.threads != config.threads || from.cores != config.cores)
        parts.push_back(describeThreads(config));
    if (from.allocatePerFrame != config.allocatePerFrame)
        parts.emplace_back("allocating once");
    if (from.power != config.power)
        parts.push_back(describe(config.power));
    if (to.startsCold)
        parts.emplace_back("a cold start");
    return parts.empty() ? "no change" : join(parts, ", ");
}

Gain gainOf(const Trial& before, const Trial& after, Figure figure)
{
    return {before.hasTimes() ? before.summary[figure].median : 0, after.summary[figure].median,
            before.hasTimes() ? compareTrials(after, before, objectiveOf(figure)).outcome : Outcome::Faster,
            lowerCase(titleOf(figure))};
}

Gain roughGain(double beforeMs, double afterMs, std::string measure)
{
    constexpr double clear = 1.1;
    return {beforeMs, afterMs,
            beforeMs > clear * afterMs   ? Outcome::Faster
            : afterMs > clear * beforeMs ? Outcome::Slower
                                         : Outcome::Unclear,
            std::move(measure)};
}

std::string describe(const Gain& gain)
{
    if (gain.beforeMs <= 0)
        return fmt::format("the output is right, in {} {}", formatDuration(gain.afterMs), gain.measure);
    const std::string verdict =
        gain.outcome == Outcome::Faster   ? formatFactor(gain.beforeMs / gain.afterMs) + " as fast"
        : gain.outcome == Outcome::Slower ? formatFactor(gain.afterMs / gain.beforeMs) + " as slow"
        : gain.outcome == Outcome::Same   ? "the same"
        : gain.isFarApart()               ? "too few or too uneven samples to be sure"
                                          : "no clear difference";
    return fmt::format("{} → {} {}, {}", formatDuration(gain.beforeMs), formatDuration(gain.afterMs), gain.measure,
                       verdict);
}

std::string titleOf(const Advice& advice)
{
    static const std::map<std::string, std::string> titles{
        {cause::copyBound, "Moving the data"}, {cause::allocationBound, "Allocating"},
        {cause::launchBound, "Launching"},     {cause::gridOversized, "Grid too large"},
        {gridUndersized, "Grid too small"},    {cause::slowCpuRead, "Slow CPU read"},
        {cause::jit, "Compiling at start"},    {cause::atLimit, "At the limit"},
        {cause::stayOnCpu, "Stay on the CPU"}, {noisyMachine, "Busy machine"}};
    const std::string title = titles.count(advice.id) > 0 ? titles.at(advice.id) : join(split(advice.id, '-'), " ");
    return upperCase(title.substr(0, 1)) + title.substr(std::min<std::size_t>(title.size(), 1)) +
           (advice.isLikely ? ", likely" : "");
}

std::string describeLoss(const Advice& advice)
{
    if (advice.subject->failure)
        return "fails";
    if (advice.isEnding() || advice.lostMs <= 0)
        return {};
    return fmt::format("loses {}{}{}", advice.isProven() ? "" : "up to ", formatDuration(advice.lostMs),
                       advice.isOneOff ? " once" : "");
}

std::string headingOf(const Advice& advice)
{
    const std::string loss = describeLoss(advice);
    return loss.empty() ? titleOf(advice) : fmt::format("{} ({})", titleOf(advice), loss);
}

std::string describeChanges(const Advice& advice)
{
    std::vector<std::string> parts;
    for (const Change& change : advice.changes)
        parts.push_back(describeChange(advice.subject->config, change));
    return join(parts, "; ");
}

std::string describeRuledOut(const Advice& advice)
{
    return fmt::format("Not worth changing: {}. {}", advice.id, describeProof(advice));
}

std::string describeProof(const Advice& advice)
{
    if (advice.tried == nullptr)
        return advice.gain ? fmt::format("Measured: {}.", describe(*advice.gain)) : "";
    const std::string change = describeChange(advice.subject->config, changeOf(*advice.tried));
    return advice.gain ? fmt::format("Tried {}: {}.", change, describe(*advice.gain))
                       : fmt::format("Tried {}, which failed: {}.", change, advice.tried->status());
}

} // namespace jetdyno
