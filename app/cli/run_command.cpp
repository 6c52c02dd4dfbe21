#include "app/cli/commands.h"

#include "app/cli/run_report.h"
#include "app/cli/run_watcher.h"
#include "app/run_outputs.h"
#include "core/image/image_file.h"
#include "core/image/image_loading.h"
#include "core/measure/rig.h"
#include "core/power/power_record.h"
#include "core/session/json.h"
#include "core/session/session.h"
#include "core/session/session_folder.h"
#include "kernels/catalogue.h"
#include "kernels/local_machine.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno::cli {
namespace {

/// Settles which images to load, and refuses what the workload cannot take before any is loaded.
ImageSource chooseImages(const RunOptions& options, const Workload& workload)
{
    requireOneImageSource(options.images);
    ImageSource source;
    if (options.images.paths.empty()) {
        SceneSpec scene = workload.completeScene(options.images.scene.value_or(defaultScene()));
        if (workload.maxInputs == 1)
            scene.frames = 1;
        workload.plan({scene.width, scene.height, *scene.pixel}, *scene.frames, options.selection.parameters);
        source.scene = scene;
        return source;
    }
    source.paths = listImageFiles(options.images.paths);
    if (workload.maxInputs == 1 && source.paths.size() > 1) {
        printWarning(fmt::format("{} takes one image; using only '{}'", workload.name, source.paths.front()));
        source.paths.resize(1);
    }
    if (source.paths.size() > 1)
        workload.requireInputCount(static_cast<int>(source.paths.size()));
    return source;
}

/// One invocation's measuring, from the checks beforehand to giving the board back.
class Measuring {
public:
    Measuring(std::optional<int> gpuIndex, RunFiles files)
        : m_rig([gpuIndex] { return openLocalRunner(gpuIndex); }, Prompt::Terminal), m_files(std::move(files)),
          m_machine(m_rig.runner().machine()), m_watcher(m_machine, m_files.session)
    {
        if (!m_files.session.empty())
            requireAppendable(m_files.session, m_machine);
        if (const std::string leftover = describeLeftover(); !leftover.empty())
            printWarning(leftover + "; `jetdyno-cli power restore` gives it back");
    }

    const Machine& machine() const { return m_machine; }

    /// Throws RebootNeeded, but only once everything else about the plan has been found right.
    void carryOut(const Plan& plan)
    {
        requireExpandable(plan.selection, builtInWorkloads(), m_machine);
        requireSafeToWrite(m_files, plan.images.paths);
        if (!m_machine.gpu && plan.selection.processors.empty())
            printWarning("running on the CPU alone: " + m_machine.noGpuReason);
        RunRequest request{load(plan), {}, plan.sampling};

        stopOnInterrupt();
        m_rig.prepare(plan.selection.power, plan.sampling.sensors, wasInterrupted);
        m_machine = m_rig.runner().machine();
        request.configs = expand(plan.selection, builtInWorkloads(), m_machine);
        m_runs.push_back(m_rig.runner().run(request, m_watcher));
        m_watcher.progress().clear();
    }

    int finish(bool asJson)
    {
        std::vector<Trial> trials;
        for (const std::vector<Trial>& run : m_runs) {
            trials.insert(trials.end(), run.begin(), run.end());
            if (!asJson)
                printRunAsText(m_machine, run);
        }
        if (asJson)
            printRunAsJson(m_machine, trials);
        writeRunFiles(m_files, m_machine, listOf(trials), m_watcher.lastOutput());
        m_rig.giveBack();
        m_watcher.requireAllSaved();
        if (wasInterrupted())
            return exitInterrupted;
        const bool anyFailed =
            std::any_of(trials.begin(), trials.end(), [](const Trial& trial) { return trial.failure.has_value(); });
        return anyFailed ? exitTrialFailed : exitDone;
    }

private:
    ImageSet load(const Plan& plan) const
    {
        const ProgressBar progress;
        ImageSet images = loadImages(
            plan.images, [&](int ready, int total) { progress.show("Loading images", 1.0 * ready / total); });
        const InputRecord inputs = images.record();
        const std::unique_ptr<Job> job = findWorkload(builtInWorkloads(), plan.selection.workload)
                                             .plan(inputs.format, inputs.count, plan.selection.parameters);
        if (!m_files.output.empty())
            requireWritableImage(m_files.output, job->layout().output.pixel);
        return images;
    }

    Rig m_rig;
    RunFiles m_files;
    Machine m_machine;
    RunWatcher m_watcher;
    std::vector<std::vector<Trial>> m_runs;
};

int reportPending(const RebootNeeded& obstacle, const Plan& plan, const RunFiles& files, bool asJson)
{
    std::string command = "jetdyno-cli resume " + quotedForShell(files.session);
    for (const auto& [option, path] :
         {std::pair("--csv", files.trialsCsv), std::pair("--samples-csv", files.samplesCsv),
          std::pair("--save-output", files.output)})
        command += path.empty() ? "" : fmt::format(" {} {}", option, quotedForShell(std::filesystem::absolute(path)));
    const std::string& session = files.session;
    const std::string message =
        fmt::format("{}. The trials are pending; after the reboot, run `{}`", obstacle.what(), command);
    if (asJson) {
        printJson(
            {{"error", message},
             {"pending", {{"session", session}, {"command", switchCommand(plan.selection.power.modeId.value_or(0))}}}});
    }
    printError(message, false);
    return exitBadInput;
}

/// The one that can go on now, or else the oldest, so that its obstacle is named.
std::string findSessionToResume()
{
    const std::vector<PendingPlan> pending = findPendingPlans();
    if (pending.empty())
        throw InputError("nothing is pending; name a session if it was made under another account or has been moved");
    const auto ready =
        std::find_if(pending.begin(), pending.end(), [](const PendingPlan& each) { return canRunNow(each.plan); });
    return (ready != pending.end() ? *ready : pending.front()).session;
}

} // namespace

int run(const RunOptions& options, bool asJson)
{
    const Workload& workload = findWorkload(builtInWorkloads(), options.selection.workload);
    options.sampling.validate();
    const Plan plan = makePlan(chooseImages(options, workload), options.selection, options.sampling);
    Measuring measuring(options.gpuIndex, options.files);
    try {
        measuring.carryOut(plan);
    } catch (const RebootNeeded& obstacle) {
        RunFiles files = options.files;
        files.session = files.session.empty() ? newSessionPath() : std::filesystem::absolute(files.session);
        keepPending(files.session, measuring.machine(), plan);
        return reportPending(obstacle, plan, files, asJson);
    }
    return measuring.finish(asJson);
}

int resume(const RunOptions& options, bool discard, bool asJson)
{
    RunFiles files = options.files;
    files.session = files.session.empty() ? findSessionToResume() : files.session;
    const Session session = readSession(files.session, SessionPart::Plans);
    if (session.pending.empty())
        throw InputError(fmt::format("nothing is pending in '{}'", files.session));
    if (discard) {
        for (const Plan& plan : session.pending) {
            appendPlanEnd(files.session, session.machine, plan);
            fmt::print(stderr, "Discarded {} in '{}'.\n", describe(plan), files.session);
        }
        if (asJson)
            printJson({{"discarded", session.pending.size()}});
        return exitDone;
    }

    Measuring measuring(options.gpuIndex, files);
    std::vector<std::pair<RebootNeeded, Plan>> blocked;
    std::string wayBack;
    for (const Plan& plan : session.pending) {
        try {
            measuring.carryOut(plan);
            if (wasInterrupted())
                break;
            appendPlanEnd(files.session, measuring.machine(), plan);
            wayBack = describeWayBack(plan);
        } catch (const RebootNeeded& obstacle) {
            blocked.emplace_back(obstacle, plan);
        }
    }
    if (blocked.size() == session.pending.size())
        return reportPending(blocked.front().first, blocked.front().second, files, asJson);
    const int status = measuring.finish(asJson);
    for (const auto& [obstacle, plan] : blocked)
        printWarning(fmt::format("{} is still pending: {}", describe(plan), obstacle.what()));
    if (blocked.empty() && !wayBack.empty())
        printWarning(wayBack);
    return status;
}

} // namespace jetdyno::cli
