#include "app/cli/measuring.h"

#include "app/cli/commands.h"
#include "app/cli/own_kernel.h"
#include "app/run_outputs.h"
#include "core/image/image_file.h"
#include "core/image/image_loading.h"
#include "core/measure/interpreted_run.h"
#include "core/own/kernel_files.h"
#include "core/power/power_record.h"
#include "core/session/json.h"
#include "core/session/session.h"
#include "core/session/session_folder.h"
#include "core/support/units.h"
#include "kernels/catalogue.h"
#include "kernels/local_machine.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno::cli {

ImageSource chooseImages(const RunOptions& options, const Workload& workload)
{
    requireOneImageSource(options.images);
    if (const std::optional<SceneSpec> scene = workload.sceneFor(options.selection.parameters)) {
        if (options.images != ImageSource{})
            throw InputError(workload.name +
                             " takes no images, but makes its own arrays; `jetdyno-cli workloads` lists what to --set");
        return {{}, scene};
    }
    ImageSource source;
    if (options.images.paths.empty()) {
        SceneSpec scene = workload.completeScene(options.images.scene.value_or(defaultScene()));
        if (workload.maxInputs == 1)
            scene.frames = 1;
        workload.plan({scene.width, scene.height, *scene.pixel}, *scene.frames, options.selection.parameters);
        source.scene = scene;
        return source;
    }
    source = options.images;
    source.paths = listImageFiles(source.paths, source.raw);
    if (workload.maxInputs == 1 && source.paths.size() > 1) {
        requireSafeToWrite(options.files, source.paths);
        printWarning(fmt::format("{} takes one image; using only '{}'", workload.name, source.paths.front()));
        source.paths.resize(1);
    }
    if (source.paths.size() > 1)
        workload.requireInputCount(static_cast<int>(source.paths.size()));
    return source;
}

Measuring::Measuring(const std::string& host, std::optional<int> gpuIndex, RunFiles files)
    : m_rig([host, gpuIndex] { return openRunnerOn(host, gpuIndex); }, Prompt::Terminal), m_files(std::move(files)),
      m_machine(m_rig.runner().machine()), m_watcher(m_machine, m_files.session)
{
    if (!m_files.session.empty())
        requireAppendable(m_files.session, m_machine);
    if (const std::string leftover = m_machine.remote ? m_machine.remote->board.leftover : describeLeftover();
        !leftover.empty())
        printWarning(leftover + "; `jetdyno-cli power restore` gives it back");
}

void Measuring::requireSession()
{
    m_files.session = m_files.session.empty() ? newSessionPath() : std::filesystem::absolute(m_files.session);
    m_watcher.saveTo(m_files.session);
}

void Measuring::introduce(const UserKernel& kernel, const InputRecord& inputs)
{
    if (std::exchange(m_hasIntroduced, true))
        return;
    fmt::print(stderr, "{}", describeBinding(kernel, inputs));
    const KernelBuild build = m_rig.runner().build(usualSourceOf(kernel, inputs));
    fmt::print(stderr, "{}\n", describeMessages(build));
    if (!m_machine.gpu && !build.problem.empty())
        throw InputError(build.problem);
}

ImageSet Measuring::load(const ImageSource& images, const Selection& selection)
{
    // A user's kernel is worth binding and compiling even where it cannot run.
    if (m_machine.gpu || !selection.own.isSet())
        requireExpandable(selection, builtInWorkloads(), m_machine);
    std::vector<std::string> read = images.paths;
    read.insert(read.end(), {images.truth.path, images.truth.maskPath});
    if (selection.own.loaded && selection.own.loaded->package.referenceImage)
        read.push_back(referencePathOf(selection.own.loaded->package));
    requireSafeToWrite(m_files, read);
    if (!m_machine.gpu && selection.processors.empty() && !selection.own.isSet())
        printWarning("running on the CPU alone: " + m_machine.noGpuReason);
    const ProgressBar progress;
    ImageSet loaded =
        loadImages(images, [&](int ready, int total) { progress.show("Loading images", 1.0 * ready / total); });
    const InputRecord inputs = loaded.record();
    const std::unique_ptr<Job> job =
        workloadOf(selection, builtInWorkloads()).plan(inputs.format, inputs.count, selection.parameters);
    workloadOf(selection, builtInWorkloads()).requireUsableTruth(loaded);
    std::vector<std::string> conversions = loaded.describeConversions();
    conversions.push_back(workloadOf(selection, builtInWorkloads()).describeConversion(inputs.format.pixel));
    progress.clear();
    for (const std::string& conversion : conversions) {
        if (!conversion.empty() && m_stated.insert(conversion).second)
            fmt::print(stderr, "note: {}\n", conversion);
    }
    if (!m_files.output.empty())
        requireWritableImage(m_files.output, job->resultPixel());
    if (selection.own.loaded) {
        introduce(*selection.own.loaded, inputs);
        m_machine.requireGpu();
    }
    return loaded;
}

std::vector<Trial> Measuring::run(const Plan& plan)
{
    RunRequest request{load(plan.images, plan.selection), {}, plan.sampling};
    const InputRecord inputs = request.inputs.record();
    if (const Workload& workload = workloadOf(plan.selection, builtInWorkloads()); workload.isPipeline)
        fmt::print(stderr, "{} needs about {} of memory.\n", workload.name,
                   formatBytes(workload.plan(inputs.format, inputs.count, plan.selection.parameters)->workingBytes()));
    stopOnInterrupt();
    m_rig.prepare(plan.selection.power, plan.sampling.sensors, wasInterrupted);
    m_machine = m_rig.runner().machine();
    request.configs = expand(plan.selection, builtInWorkloads(), m_machine);
    std::vector<Trial> trials = runAndInterpret(m_rig.runner(), request, builtInWorkloads(), m_watcher);
    m_watcher.progress().clear();
    return trials;
}

int Measuring::finish(const TrialList& trials)
{
    writeRunFiles(m_files, m_machine, trials, m_watcher.lastOutput(), m_watcher.heldAgainst());
    m_rig.giveBack();
    m_watcher.requireAllSaved();
    if (wasInterrupted())
        return exitInterrupted;
    return std::any_of(trials.begin(), trials.end(), [](const Trial* trial) { return trial->failure.has_value(); })
               ? exitTrialFailed
               : exitDone;
}

std::string Measuring::resumeCommand() const
{
    std::string command = "jetdyno-cli resume " + quotedForShell(m_files.session);
    for (const auto& [option, path] : m_files.exports())
        command += fmt::format(" {} {}", option, quotedForShell(std::filesystem::absolute(path)));
    return command;
}

int Measuring::reportPending(const Plan& plan, bool asJson) const
{
    const int modeId = plan.awaitedMode().value_or(0);
    const std::string message =
        fmt::format("{}. The trials are pending; after the reboot, run `{}`",
                    RebootNeeded(boardStatusOf(m_machine).modes, modeId).what(), resumeCommand());
    if (asJson)
        printJson(
            {{"error", message}, {"pending", {{"session", m_files.session}, {"command", switchCommand(modeId)}}}});
    printError(message, false);
    return exitBadInput;
}

} // namespace jetdyno::cli
