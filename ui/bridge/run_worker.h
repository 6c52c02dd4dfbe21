#pragma once

#include "core/diagnose/lab.h"
#include "core/measure/job_identity.h"
#include "core/tune/tuner.h"
#include "ui/bridge/run_update.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace jetdyno {

/// Called on the worker's thread, with the index of the GPU to use if the user has picked one.
using RunnerFactory = std::function<std::unique_ptr<Runner>(std::optional<int>)>;

/// A diagnosis, a try or a case.
struct LabTask {
    std::string kind;
    Figure figure = Figure::Total;
    /// Called on the worker's thread, with the images that the window shows.
    std::function<void(const ImageSet&, Lab&)> work;
};

/// The one thread that owns the runner. Its public functions are for the window's thread, and never wait for it.
/// Of each kind of request only the newest is kept.
class RunWorker : private RunObserver {
public:
    /// `wake` is called on the worker's thread when updates should be taken at once.
    RunWorker(RunnerFactory factory, std::function<void()> wake);
    ~RunWorker() override;

    /// With a host, on that board. If that fails, on this machine.
    void openDevice(std::optional<int> gpuIndex, std::string host = {});
    /// Abandons the run in progress. Each trial is appended to `sessionPath` as it finishes.
    void start(RunRequest request, const Catalogue& catalogue, std::string sessionPath);
    /// The same for a tuning and an experiment, after which the board is given back. The catalogue must outlive the
    /// worker.
    void tune(TuneTask task, const Catalogue& catalogue, std::string sessionPath);
    void experiment(LabTask task, ImageSet shown, const Catalogue& catalogue, std::string sessionPath);
    /// These two take the place of a run. A profile that asks nothing gives the board back.
    void switchPower(const PowerProfile& profile);
    void giveBackLeftover();
    /// Ends the run in progress, keeping what it has measured, and forgets one that is waiting.
    void stop();
    void askResources(std::vector<Config> configs, InputRecord inputs);
    void build(KernelSource source, int number);
    void reserve(Config config, InputRecord inputs);

    /// Whether a run is waiting, is in progress, or has an end that is not yet taken.
    bool isRunning() const;

    std::deque<RunUpdate> takeUpdates();
    /// Lets a quiet run go on, once what was taken has been drawn.
    void drawn();

private:
    /// In order of priority.
    enum Task { Open, Build, Resources, Run, Reserve, TaskCount };
    enum class Interrupt { None, Stop, Abandon };

    void schedule(Task task, std::function<void()> work);
    void serve();
    void runRequest(const RunRequest& request, const Catalogue& catalogue, const std::string& sessionPath);
    void changeBoard(const PowerProfile& profile, const std::function<void()>& change);
    void postOutputs();
    void postMachine(BoardPower board);
    void post(const std::function<void(RunUpdate&)>& change);

    bool stopRequested() override { return m_interrupt != Interrupt::None; }
    bool isAbandoned() override { return m_interrupt == Interrupt::Abandon; }
    void progressed(const std::string& activity, double share) override;
    void runStarting(const RunRequest& request) override;
    void trialStarted(const Trial& trial) override;
    void sampleTaken(const Trial& trial, const Sample& sample) override;
    void sensorsRead(const Trial& trial, const Reading& reading) override;
    void outputChecked(const Trial& trial, const SharedImage& output) override;
    void outputCompared(const Trial& trial, const SharedImage& other, const std::string& name) override;
    void trialFinished(const Trial& trial) override;
    void paused() override;

    RunnerFactory m_factory;
    std::function<void()> m_wake;
    std::atomic<Interrupt> m_interrupt = Interrupt::None;

    // Guarded by the mutex.
    mutable std::mutex m_mutex;
    std::condition_variable m_changed;
    std::array<std::function<void()>, TaskCount> m_tasks;
    std::deque<RunUpdate> m_updates;
    int m_runsNotTaken = 0;
    int m_takenNotDrawn = 0;
    bool m_quitting = false;

    // The worker's own.
    std::unique_ptr<Rig> m_rig;
    PowerProfile m_held;
    std::string m_host;
    std::string m_sessionPath;
    bool m_quiet = false;
    /// The images that the window shows. A sweep of sizes runs on others too, whose outputs would not fit them.
    ImageSource m_shownImages;
    bool m_showsOutputs = true;
    Outputs m_outputs;
    JobIdentity m_outputsJob;

    std::thread m_thread;
};

} // namespace jetdyno
