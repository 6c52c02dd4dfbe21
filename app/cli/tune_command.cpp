#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/reports.h"
#include "core/commands/tune.h"
#include "core/session/t4.h"
#include "kernels/catalogue.h"

#include <fmt/core.h>

namespace jetdyno::cli {
namespace {

int replay(const TuneOptions& options, bool asJson)
{
    if (!options.run.selection.workload.empty() || !options.sweep.axes.empty() || !options.run.files.session.empty() ||
        options.sweep.shard.count > 1 || options.sweep.objective > Objective::Total)
        throw InputError("a replay searches the recorded times of its file, so it takes no workload, axes, objective, "
                         "shard or session");
    requireSafeToWrite(options.run.files, {options.replay});
    const Session recorded = readT4(options.replay);
    std::for_each(recorded.warnings.begin(), recorded.warnings.end(), printWarning);
    const Replay result = replaySearch(recorded.trials, options.sweep.budget, options.sweep.seed);
    TuneReport report{recorded.machine, result.asked, Objective::Total};
    report.extra = {{"points", recorded.trials.size()},
                    {"mean_step_ms", result.meanStepMs},
                    {"longest_step_ms", result.longestStepMs}};
    const bool hasWinner = printTuning(report, asJson);
    Terminal terminal;
    exportResults(options.run.files, {recorded.machine, result.asked}, builtInWorkloads(), terminal);
    return hasWinner ? exitDone : exitTrialFailed;
}

Json extraKeysOf(const TuneResult& result, const std::string& session)
{
    Json excluded = Json::array();
    for (const Exclusion& each : result.excluded)
        excluded.push_back({{"config", each.config}, {"reason", each.reason}});
    Json extra = {
        {"points", result.points}, {"exhaustive", result.wasExhaustive}, {"excluded", excluded}, {"session", session}};
    if (!result.problem.empty())
        extra["error"] = result.problem;
    if (!result.awaitedModes.empty())
        extra["pending"] = {{"session", session},
                            {"command", switchCommand(*result.awaitedModes.begin())},
                            {"modes", result.awaitedModes}};
    return extra;
}

void warnOfWhatIsLeft(const CommandResult& outcome, const Measuring& measuring)
{
    const TuneResult& result = outcome.tuning;
    if (!result.excluded.empty())
        printWarning(fmt::format("{} left out, such as one of {}: {}",
                                 result.excluded.size() == 1 ? "1 point was"
                                                             : fmt::format("{} points were", result.excluded.size()),
                                 describeWorkload(result.excluded.back().config), result.excluded.back().reason));
    for (const int modeId : result.awaitedModes)
        printWarning(RebootNeeded(boardStatusOf(outcome.machine).modes, modeId).what());
    if (!result.problem.empty())
        printError(result.problem, false);
    if (result.wasStopped || !result.awaitedModes.empty())
        printWarning(fmt::format("the tuning is not finished; `{}` continues it", measuring.resumeCommand(outcome)));
}

} // namespace

int reportTuning(Measuring& measuring, const CommandResult& result, bool asJson)
{
    if (result.planState == PlanState::AwaitsReboot && result.trials.empty())
        return measuring.reportPending(result, asJson);
    const TuneResult& tuning = result.tuning;
    const Sweep sweep = result.plan.value_or(Plan{}).sweep.value_or(Sweep{});
    TuneReport report{result.machine, listOf(result.trials), sweep.objective, extraKeysOf(tuning, result.session),
                      result.proofs};
    if (!result.proofs.empty())
        report.extra["proofs"] = proofsToJson(result.proofs);
    const bool hasWinner = printTuning(report, asJson);
    warnOfWhatIsLeft(result, measuring);
    for (const Finding& note : notesOfReplays(report.trials))
        printWarning(note.message);
    // A winner with which the whole program fails is none.
    const bool isRefuted = result.proofs.size() > 1 && result.proofs.back().refutes;
    if (isRefuted)
        printError(describe(result.proofs.back()), false);

    const int status = measuring.finish(result);
    if (!tuning.problem.empty() || isRefuted)
        return exitTrialFailed;
    if (status == exitDone && !tuning.awaitedModes.empty())
        return exitBadInput;
    // There can be more shards than points.
    return status == exitDone && !hasWinner && (sweep.shard.count == 1 || tuning.points > 0) ? exitTrialFailed : status;
}

void settleSingleValues(TuneOptions& options)
{
    Axes& axes = options.sweep.axes;
    if (axes.count(axis::image) > 0) {
        const std::vector<SceneSpec> scenes = parseScenes(axes[axis::image]);
        options.run.images.scene = scenes.front();
        if (scenes.size() == 1)
            axes.erase(axis::image);
    }
    if (const auto block = axes.find(axis::block); block != axes.end() && !contains(lowerCase(block->second), "x")) {
        if (const std::vector<int> sides = parseDimensions(block->second);
            sides.size() == 2 && contains(block->second, ",") && std::int64_t{sides[0]} * sides[1] <= maxBlockThreads)
            printWarning(fmt::format(
                "in a sweep, --block {0},{1} is two blocks, of {0} and of {1} threads; for one, write {0}x{1}",
                sides[0], sides[1]));
    }
    if (axes.count(axis::block) > 0 && axes.count(axis::blockX) + axes.count(axis::blockY) > 0)
        throw InputError("give either --block, or --block-x and --block-y");
}

Plan planFor(const TuneOptions& options, const InputRecord& inputs, Measuring& measuring)
{
    const RunOptions& run = options.run;
    const Machine machine = measuring.machine();
    // An axis that is left out for want of its processor does not count as a choice of what to sweep.
    Sweep sweep = planTuning(run, options.sweep, inputs, builtInWorkloads(), machine, measuring.terminal())
                      .sweep.value_or(Sweep{});
    completeSweep(sweep, !namesSeveralValues(sweep.axes, run.selection) && !run.kernel.namesDefineAxis, run.selection,
                  inputs, builtInWorkloads(), machine);
    return planTuning(run, sweep, inputs, builtInWorkloads(), machine, measuring.terminal());
}

int tune(TuneOptions options, bool asJson)
{
    if (!options.replay.empty())
        return replay(options, asJson);
    RunOptions& run = options.run;
    settleWorkload(run);
    run.sampling.validate();
    settleSingleValues(options);
    const ImageSource images = imagesFor(run);
    Measuring measuring(run.host, run.gpuIndex, run.files);
    ImageSet inputs = measuring.load(images, run.selection);

    InputRecord record = inputs.record();
    record.source = images;
    const Plan plan = planFor(options, record, measuring);

    const CommandResult result = measuring.perform(
        [&](const CommandContext& context) { return jetdyno::tune(context, plan, std::move(inputs)); });
    const int status = reportTuning(measuring, result, asJson);
    if (run.kernel.saveBinding)
        keepBinding(run);
    return status;
}

} // namespace jetdyno::cli
