#include "app/cli/commands.h"

#include "app/cli/output.h"
#include "app/cli/run_report.h"
#include "app/run_outputs.h"
#include "core/image/image_file.h"
#include "core/image/image_loading.h"
#include "core/session/session.h"
#include "kernels/catalogue.h"
#include "kernels/local_machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace jetdyno::cli {
namespace {

std::atomic<bool> wasInterrupted = false;

/// The first Ctrl+C ends the run with what it has; a second ends the program.
void stopOnInterrupt()
{
    struct sigaction action {};
    action.sa_handler = [](int) { wasInterrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    ::sigaction(SIGINT, &action, nullptr);
}

class RunWatcher : public RunObserver {
public:
    RunWatcher(const ProgressBar& progress, const Machine& machine, std::string sessionPath, int lastRival)
        : m_progress(progress), m_machine(machine), m_sessionPath(std::move(sessionPath)), m_lastRival(lastRival)
    {
    }

    bool stopRequested() override { return wasInterrupted; }
    void progressed(const std::string& activity, double share) override { m_progress.show(activity, share); }

    void outputChecked(const Trial& trial, const SharedImage& output) override
    {
        if (trial.rival == m_lastRival)
            m_lastOutput = output;
    }

    void trialFinished(const Trial& trial) override
    {
        try {
            if (!m_sessionPath.empty())
                appendTrial(m_sessionPath, m_machine, trial);
        } catch (const InputError& error) {
            // The measurements are still worth printing.
            m_sessionError = error.what();
        }
    }

    const SharedImage& lastOutput() const { return m_lastOutput; }
    const std::string& sessionError() const { return m_sessionError; }

private:
    const ProgressBar& m_progress;
    const Machine& m_machine;
    std::string m_sessionPath;
    int m_lastRival;
    SharedImage m_lastOutput;
    std::string m_sessionError;
};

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

} // namespace

int run(const RunOptions& options, bool asJson)
{
    const Workload& workload = findWorkload(builtInWorkloads(), options.selection.workload);
    options.sampling.validate();
    const ImageSource source = chooseImages(options, workload);
    const std::unique_ptr<Runner> runner = openLocalRunner(options.gpuIndex);
    const Machine& machine = runner->machine();
    RunRequest request{{}, expand(options.selection, builtInWorkloads(), machine), options.sampling};

    const RunFiles& files = options.files;
    requireSafeToWrite(files, source.paths);
    if (!files.session.empty())
        requireAppendable(files.session, machine);
    if (!machine.gpu && options.selection.processors.empty())
        printWarning("running on the CPU alone: " + machine.noGpuReason);

    const ProgressBar progress;
    request.inputs =
        loadImages(source, [&](int ready, int total) { progress.show("Loading images", 1.0 * ready / total); });
    const InputRecord inputs = request.inputs.record();
    const std::unique_ptr<Job> job = workload.plan(inputs.format, inputs.count, options.selection.parameters);
    if (!files.output.empty())
        requireWritableImage(files.output, job->layout().output.pixel);

    stopOnInterrupt();
    RunWatcher watcher(progress, machine, files.session, static_cast<int>(request.configs.size()) - 1);
    const std::vector<Trial> trials = runner->run(request, watcher);
    progress.clear();

    (asJson ? printRunAsJson : printRunAsText)(machine, trials);
    writeRunFiles(files, machine, listOf(trials), watcher.lastOutput());
    if (!watcher.sessionError().empty())
        throw InputError(watcher.sessionError());
    if (wasInterrupted)
        return exitInterrupted;
    const bool anyFailed =
        std::any_of(trials.begin(), trials.end(), [](const Trial& trial) { return trial.failure.has_value(); });
    return anyFailed ? exitTrialFailed : exitDone;
}

} // namespace jetdyno::cli
