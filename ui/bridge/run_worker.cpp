#include "ui/bridge/run_worker.h"

#include "core/measure/interpreted_run.h"

#include "core/power/power_record.h"
#include "core/remote/ssh.h"
#include "core/session/session.h"

#include <algorithm>
#include <utility>

namespace jetdyno {

RunWorker::RunWorker(RunnerFactory factory, std::function<void()> wake)
    : m_factory(std::move(factory)), m_wake(std::move(wake)), m_thread([this] { serve(); })
{
}

RunWorker::~RunWorker()
{
    {
        const std::lock_guard lock(m_mutex);
        m_quitting = true;
        m_interrupt = Interrupt::Stop;
    }
    m_changed.notify_all();
    m_thread.join();
}

void RunWorker::schedule(Task task, std::function<void()> work)
{
    {
        const std::lock_guard lock(m_mutex);
        if (task == Run) {
            m_interrupt = m_interrupt == Interrupt::Stop || !work ? Interrupt::Stop : Interrupt::Abandon;
            m_tasks[Reserve] = nullptr;
        }
        m_tasks[task] = std::move(work);
    }
    m_changed.notify_all();
}

void RunWorker::openDevice(std::optional<int> gpuIndex, std::string host)
{
    stop();
    schedule(Open, [this, gpuIndex, target = std::move(host)] {
        try {
            // A remote board is given back with its runner, and this machine must be before another takes its place.
            if (!(std::exchange(m_host, target) + target).empty()) {
                m_held = {};
                m_rig->giveBack();
            }
            m_rig->replaceRunner([this, gpuIndex, target] {
                return target.empty() ? m_factory(gpuIndex) : connectTo(target, gpuIndex);
            });
            m_rig->runner();
        } catch (const std::runtime_error& error) {
            post([&](RunUpdate& update) { update.problem = error.what(); });
            m_host.clear();
            m_rig->replaceRunner([this] { return m_factory(std::nullopt); });
        }
        postMachine({});
    });
}

void RunWorker::postMachine(BoardPower board)
{
    const Machine& machine = m_rig->runner().machine();
    const BoardStatus status = boardStatusOf(machine);
    board.modes = status.modes;
    board.state = status.state;
    board.held = m_held;
    board.leftover = machine.remote ? status.leftover : describeLeftover();
    post([&](RunUpdate& update) {
        update.machine = machine;
        update.board = board;
    });
}

void RunWorker::switchPower(const PowerProfile& profile)
{
    schedule(Run, [this, profile] {
        progressed(profile.asksNothing() ? "Giving the board back" : "Switching to " + describe(profile), 0);
        m_wake();
        changeBoard(profile, [&] { m_rig->prepare(profile, SensorUse::On, [this] { return stopRequested(); }); });
    });
}

void RunWorker::giveBackLeftover()
{
    schedule(Run, [this] { changeBoard({}, [this] { m_rig->giveBackLeftover([this] { return stopRequested(); }); }); });
}

void RunWorker::changeBoard(const PowerProfile& profile, const std::function<void()>& change)
{
    BoardPower board;
    const auto attempt = [&](const std::function<void()>& step) {
        try {
            step();
            return true;
        } catch (const RebootNeeded&) {
            board.needsReboot = true;
        } catch (const Cancelled&) {
            // The user asked for it.
        } catch (const std::runtime_error& error) {
            post([&](RunUpdate& update) { update.problem = error.what(); });
        }
        return false;
    };
    m_held = attempt(change) ? profile : PowerProfile{};
    if (m_held.asksNothing())
        attempt([this] { m_rig->giveBack(); });
    postMachine(board);
}

void RunWorker::start(RunRequest request, const Catalogue& catalogue, std::string sessionPath)
{
    schedule(Run, [this, &catalogue, run = std::move(request), path = std::move(sessionPath)] {
        runRequest(run, catalogue, path);
    });
}

void RunWorker::stop()
{
    schedule(Run, nullptr);
}

void RunWorker::askResources(std::vector<Config> configs, InputRecord inputs)
{
    schedule(Resources, [this, wanted = std::move(configs), record = std::move(inputs)] {
        for (const Config& config : wanted) {
            const KernelResources resources = m_rig->runner().kernelResources(config, record);
            post([&](RunUpdate& update) { update.resources[kernelKey(config, record)] = resources; });
        }
    });
}

void RunWorker::build(KernelSource source, int number)
{
    schedule(Build, [this, wanted = std::move(source), number] {
        KernelBuild result;
        try {
            result = m_rig->runner().build(wanted);
        } catch (const std::exception& error) {
            result.problem = error.what();
        }
        post([&](RunUpdate& update) {
            update.build = std::move(result);
            update.buildNumber = number;
        });
    });
}

void RunWorker::reserve(Config config, InputRecord inputs)
{
    schedule(Reserve,
             [this, next = std::move(config), record = std::move(inputs)] { m_rig->runner().reserve(next, record); });
}

bool RunWorker::isRunning() const
{
    const std::lock_guard lock(m_mutex);
    return m_tasks[Run] || m_runsNotTaken > 0;
}

std::deque<RunUpdate> RunWorker::takeUpdates()
{
    const std::lock_guard lock(m_mutex);
    for (const RunUpdate& update : m_updates)
        m_runsNotTaken -= update.ended ? 1 : 0;
    ++m_takenNotDrawn;
    return std::exchange(m_updates, {});
}

void RunWorker::drawn()
{
    const std::lock_guard lock(m_mutex);
    --m_takenNotDrawn;
    m_changed.notify_all();
}

void RunWorker::serve()
{
    m_rig = std::make_unique<Rig>([this] { return m_factory(std::nullopt); }, Prompt::Desktop);
    const auto nextTask = [this] {
        return static_cast<Task>(
            std::find_if(m_tasks.begin(), m_tasks.end(), [](const auto& work) { return work != nullptr; }) -
            m_tasks.begin());
    };
    for (;;) {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [&] { return m_quitting || nextTask() != TaskCount; });
        if (m_quitting)
            break;
        const Task task = nextTask();
        const std::function<void()> work = std::exchange(m_tasks[task], nullptr);
        if (task == Run) {
            m_interrupt = Interrupt::None;
            ++m_runsNotTaken;
        }
        lock.unlock();

        try {
            work();
        } catch (const Cancelled&) {
            // The user asked for it.
        } catch (const std::exception& error) {
            // What goes wrong in work done ahead of a run goes wrong again in that run, and is told then.
            if (task == Open || task == Run)
                post([&](RunUpdate& update) { update.problem = error.what(); });
        }
        if (task == Run)
            post([](RunUpdate& update) { update.ended = true; });
        m_wake();
    }
    m_rig.reset();
}

void RunWorker::runRequest(const RunRequest& request, const Catalogue& catalogue, const std::string& sessionPath)
{
    m_sessionPath = sessionPath;
    m_shownImages = request.inputs.source;
    runStarting(request);
    m_rig->prepare(request.configs.at(0).power, request.sampling.sensors, [this] { return stopRequested(); });
    runAndInterpret(m_rig->runner(), request, catalogue, *this);
}

void RunWorker::runStarting(const RunRequest& request)
{
    m_quiet = request.sampling.quiet;
    m_showsOutputs = request.inputs.source == m_shownImages;
    {
        // Samples are told by their rival's number, which means something only within one run.
        const std::lock_guard lock(m_mutex);
        m_updates.emplace_back();
    }
    if (m_showsOutputs && !m_outputsJob.matches(request)) {
        m_outputsJob = JobIdentity(request);
        m_outputs = {};
        m_outputs.isOwn = request.configs.front().own.isSet();
        postOutputs();
    }
}

void RunWorker::tune(TuneTask task, const Catalogue& catalogue, std::string sessionPath)
{
    schedule(Run, [this, &catalogue, work = std::move(task), path = std::move(sessionPath)]() mutable {
        m_sessionPath = path;
        m_shownImages = work.inputs.source;
        changeBoard({}, [&] {
            const TuneResult result = jetdyno::tune(std::move(work), catalogue, *m_rig, *this);
            post([&](RunUpdate& update) {
                update.tuningEnd = {result.wasStopped, result.awaitedModes};
                update.problem = result.problem.empty() ? update.problem : result.problem;
            });
        });
    });
}

void RunWorker::experiment(LabTask task, ImageSet shown, const Catalogue& catalogue, std::string sessionPath)
{
    schedule(Run,
             [this, &catalogue, wanted = std::move(task), images = std::move(shown), path = std::move(sessionPath)] {
                 m_sessionPath = path;
                 m_shownImages = images.source;
                 changeBoard({}, [&] {
                     Lab lab(*m_rig, catalogue, *this, wanted.kind, wanted.figure);
                     wanted.work(images, lab);
                     if (!lab.problems().empty())
                         post([&](RunUpdate& update) { update.problem = lab.problems().front(); });
                 });
             });
}

void RunWorker::post(const std::function<void(RunUpdate&)>& change)
{
    const std::lock_guard lock(m_mutex);
    if (m_updates.empty() || m_updates.back().ended)
        m_updates.emplace_back();
    change(m_updates.back());
}

void RunWorker::progressed(const std::string& activity, double share)
{
    post([&](RunUpdate& update) {
        update.activity = activity;
        update.progress = share;
    });
}

void RunWorker::trialStarted(const Trial& trial)
{
    post([&](RunUpdate& update) { update.started.push_back(trial); });
}

void RunWorker::sampleTaken(const Trial& trial, const Sample& sample)
{
    post([&](RunUpdate& update) { update.samples[trial.rival].push_back(sample); });
}

void RunWorker::sensorsRead(const Trial& trial, const Reading& reading)
{
    post([&](RunUpdate& update) { update.readings[trial.rival].push_back(reading); });
}

void RunWorker::outputChecked(const Trial& trial, const SharedImage& output)
{
    if (!m_showsOutputs)
        return;
    m_outputs.sides[trial.config.processor] = {output, trial.config, trial.result};
    if (!m_outputs.isOwn)
        postOutputs();
}

void RunWorker::outputCompared(const Trial& /*trial*/, const SharedImage& other, const std::string& name)
{
    if (!m_showsOutputs)
        return;
    m_outputs.heldAgainst = other;
    m_outputs.heldAgainstName = name;
    postOutputs();
}

void RunWorker::postOutputs()
{
    const SharedImage other = m_outputs.other();
    const SharedImage gpu = m_outputs.sides.count(Processor::Gpu) > 0 ? m_outputs.sides[Processor::Gpu].image : nullptr;
    m_outputs.difference.reset();
    m_outputs.differenceMap.reset();
    if (other && gpu) {
        m_outputs.difference = other == gpu ? Difference{} : compareImages(other->view(), gpu->view());
        if (m_outputs.difference->pixels > 0)
            m_outputs.differenceMap = differenceMap(other->view(), gpu->view(), Outputs::differenceTile);
    }
    post([&](RunUpdate& update) { update.outputs = m_outputs; });
}

void RunWorker::trialFinished(const Trial& trial)
{
    if (trial.stopReason == StopReason::Stopped && !trial.hasTimes())
        return;
    post([&](RunUpdate& update) { update.finished.push_back(trial); });
    try {
        appendTrial(m_sessionPath, m_rig->runner().machine(), trial);
    } catch (const InputError& error) {
        post([&](RunUpdate& update) {
            update.saveFailed = true;
            update.problem =
                std::string(error.what()) + "; the trial is still in the window, so use Save Session As to keep it";
        });
    }
}

void RunWorker::paused()
{
    if (stopRequested())
        return;
    m_wake();
    if (!m_quiet)
        return;
    // The limit keeps a window that is busy with something else from holding up the run for ever.
    std::unique_lock lock(m_mutex);
    m_changed.wait_for(lock, std::chrono::seconds(1),
                       [&] { return stopRequested() || (m_updates.empty() && m_takenNotDrawn == 0); });
}

} // namespace jetdyno
