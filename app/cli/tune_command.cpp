#include "app/cli/commands.h"

#include "app/cli/measuring.h"
#include "app/cli/own_kernel.h"
#include "app/cli/tune_report.h"
#include "app/run_outputs.h"
#include "core/session/session_folder.h"
#include "core/session/t4.h"
#include "core/support/files.h"
#include "core/support/units.h"
#include "core/tune/remembered.h"
#include "core/tune/replay.h"
#include "core/tune/tuner.h"
#include "core/tune/value_lists.h"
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
    const Replay result = replaySearch(recorded.trials, options.sweep.budget, options.sweep.seed);
    TuneReport report{recorded.machine, result.asked, Objective::Total};
    report.extra = {{"points", recorded.trials.size()},
                    {"mean_step_ms", result.meanStepMs},
                    {"longest_step_ms", result.longestStepMs}};
    const bool hasWinner = printTuning(report, asJson);
    writeRunFiles(options.run.files, recorded.machine, result.asked, nullptr);
    return hasWinner ? exitDone : exitTrialFailed;
}

/// The first image size is what the command loads, and is no axis if it is the only one.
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

/// An axis of a processor that does not run would pass for a sweep and vary nothing.
void dropIdleAxes(Axes& axes, const Selection& selection, const Workload& workload, const Machine& machine)
{
    std::vector<std::string> idle;
    if (!selection.wants(Processor::Cpu))
        idle = {axis::threads, axis::cores};
    if (!selection.wants(Processor::Gpu) || !machine.gpu) {
        idle.insert(idle.end(), {axis::block, axis::blockX, axis::blockY, axis::grid, axis::streams});
        for (const Parameter& tunable : workload.tunables)
            idle.push_back(axis::parameterPrefix + tunable.name);
    }
    for (const std::string& name : idle) {
        if (axes.erase(name) > 0)
            printWarning("the axis " + name + " is left out, since its processor does not run");
    }
}

void addUsualAxes(TuneOptions& options, const Workload& workload, const InputRecord& inputs, const Machine& machine)
{
    const Selection& selection = options.run.selection;
    Axes& axes = options.sweep.axes;
    if (namesSeveralValues(axes, selection) || options.run.kernel.namesDefineAxis)
        return;
    Axes usual =
        usualAxes(selection, workload, *workload.plan(inputs.format, inputs.count, selection.parameters), machine);
    if (axes.count(axis::block) > 0) {
        usual.erase(axis::blockX);
        usual.erase(axis::blockY);
    }
    if (axes.count(axis::cores) > 0)
        usual.erase(axis::threads);
    if (!selection.memoryModes.empty())
        usual.erase(axis::memory);
    axes.merge(usual);
}

void addDefineAxes(Axes& axes, const Workload& workload)
{
    for (const Parameter& define : workload.isOwn ? workload.tunables : std::vector<Parameter>{}) {
        // --set has put its names in lower case.
        if (axes.count(axis::parameterPrefix + lowerCase(define.name)) > 0)
            axes.erase(define.name == lowerCase(define.name) ? "" : axis::parameterPrefix + define.name);
        else if (define.choices.size() > 1)
            axes[axis::parameterPrefix + define.name] = "all";
    }
}

void stateMemoryNeed(const TuneOptions& options, const Workload& workload, const InputRecord& inputs)
{
    double most = 0;
    for (const SweepJob& job : jobsOf(options.sweep.axes, options.run.selection, workload, inputs)) {
        const SceneSpec size = job.images.scene.value_or(SceneSpec{inputs.format.width, inputs.format.height, {}, {}});
        const ImageFormat format{size.width, size.height, size.pixel.value_or(inputs.format.pixel)};
        most =
            std::max(most, workload.plan(format, size.frames.value_or(inputs.count), job.parameters)->workingBytes());
    }
    fmt::print(stderr, "{} needs up to {} of memory.\n", workload.name, formatBytes(most));
}

Json describeResult(const TuneResult& result, const Measuring& measuring)
{
    Json excluded = Json::array();
    for (const Exclusion& each : result.excluded)
        excluded.push_back({{"config", each.config}, {"reason", each.reason}});
    Json extra = {{"points", result.points},
                  {"exhaustive", result.wasExhaustive},
                  {"excluded", excluded},
                  {"session", measuring.files().session}};
    if (!result.problem.empty())
        extra["error"] = result.problem;
    if (!result.awaitedModes.empty())
        extra["pending"] = {{"session", measuring.files().session},
                            {"command", switchCommand(*result.awaitedModes.begin())},
                            {"modes", result.awaitedModes}};
    return extra;
}

void warnOfWhatIsLeft(const TuneResult& result, const Measuring& measuring)
{
    if (!result.excluded.empty())
        printWarning(fmt::format("{} left out, such as one of {}: {}",
                                 result.excluded.size() == 1 ? "1 point was"
                                                             : fmt::format("{} points were", result.excluded.size()),
                                 describeWorkload(result.excluded.back().config), result.excluded.back().reason));
    for (const int modeId : result.awaitedModes)
        printWarning(RebootNeeded(boardStatusOf(measuring.machine()).modes, modeId).what());
    if (!result.problem.empty())
        printError(result.problem, false);
    if (result.wasStopped || !result.awaitedModes.empty())
        printWarning(fmt::format("the tuning is not finished; `{}` continues it", measuring.resumeCommand()));
}

} // namespace

int continueTuning(Measuring& measuring, Plan plan, ImageSet inputs, bool asJson)
{
    const std::string& session = measuring.files().session;
    const Sweep sweep = plan.sweep.value_or(Sweep{});
    const Descriptor claim = claimPlan(session, plan);
    TuneTask task{plan, std::move(inputs), {}};
    for (Trial& trial : readSession(session).trials) {
        if (trial.tune && trial.tune->planId == plan.id)
            task.earlier.push_back(std::move(trial));
    }
    const bool isResumed = !task.earlier.empty();
    if (isResumed)
        fmt::print(stderr, "Resuming after {} trials.\n", task.earlier.size());
    if (const std::string changes = describeChangedConditions(plan, measuring.machine()); isResumed && !changes.empty())
        printWarning(changes);

    stopOnInterrupt();
    TuneResult result;
    try {
        result = tune(std::move(task), builtInWorkloads(), measuring.rig(), measuring.watcher());
    } catch (const InputError&) {
        // What was refused at its first attempt would only be refused again.
        if (!isResumed)
            appendPlanEnd(session, measuring.machine(), plan);
        throw;
    }
    measuring.watcher().progress().clear();
    const TrialList trials = listOf(result.trials);
    const bool isOver = !result.wasStopped && result.awaitedModes.empty();
    if (isOver) {
        appendPlanEnd(session, measuring.machine(), plan);
    } else if (!result.wasStopped) {
        plan.awaitedModes = result.awaitedModes;
        keepPending(session, measuring.machine(), plan);
        if (trials.empty())
            return measuring.reportPending(plan, asJson);
    }
    // A shard's winner is only the best of its share.
    if (const std::string problem =
            isOver && sweep.shard.count == 1 ? rememberWinners(trials, sweep.objective, measuring.machine()) : "";
        !problem.empty())
        printWarning(problem);

    const bool hasWinner =
        printTuning({measuring.machine(), trials, sweep.objective, describeResult(result, measuring)}, asJson);
    warnOfWhatIsLeft(result, measuring);
    const int status = measuring.finish(trials);
    if (!result.problem.empty())
        return exitTrialFailed;
    if (status == exitDone && !result.awaitedModes.empty())
        return exitBadInput;
    // There can be more shards than points.
    return status == exitDone && !hasWinner && (sweep.shard.count == 1 || result.points > 0) ? exitTrialFailed : status;
}

int tune(TuneOptions options, bool asJson)
{
    if (!options.replay.empty())
        return replay(options, asJson);
    RunOptions& run = options.run;
    if (run.selection.workload.empty())
        throw InputError("name a workload to tune, or a T4 file with --replay");
    const Workload& workload = settleWorkload(run);
    run.sampling.energy = run.sampling.energy || options.sweep.objective == Objective::Energy;
    run.sampling.validate();
    settleSingleValues(options);
    const ImageSource images = chooseImages(run, workload);

    Measuring measuring(run.host, run.gpuIndex, run.files);
    ImageSet inputs = measuring.load(images, run.selection);
    const auto check = [&] {
        requireSweepable(options.sweep, run.selection, inputs.record(), builtInWorkloads(), measuring.machine());
    };
    check();
    dropIdleAxes(options.sweep.axes, run.selection, workload, measuring.machine());
    addUsualAxes(options, workload, inputs.record(), measuring.machine());
    addDefineAxes(options.sweep.axes, workload);
    check();
    if (workload.isPipeline)
        stateMemoryNeed(options, workload, inputs.record());

    Plan plan = makeTuningPlan(images, run.selection, run.sampling, options.sweep, measuring.machine());
    measuring.requireSession();
    const std::string& session = measuring.files().session;
    const Session before = isMissingOrEmpty(session) ? Session{} : readSession(session, SessionPart::Plans);
    const Plan* same = findSamePlan(before.pending, plan);
    // Shards are run again together, after one of them has died.
    if (same == nullptr && options.sweep.shard.count > 1)
        same = findSamePlan(before.ended, plan);
    if (same != nullptr)
        plan = *same;
    else
        keepPending(session, measuring.machine(), plan);
    plan.selection.own = run.selection.own;
    const int status = continueTuning(measuring, plan, std::move(inputs), asJson);
    if (status == exitDone || run.kernel.saveBinding)
        keepBinding(run);
    return status;
}

} // namespace jetdyno::cli
