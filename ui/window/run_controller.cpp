#include "ui/window/run_controller.h"

#include "ui/controls/processor_section.h"
#include "ui/controls/side_bar.h"
#include "ui/images/image_panel.h"
#include "ui/trials/open_session.h"

#include <algorithm>
#include <utility>

namespace jetdyno {

RunController::RunController(const Catalogue& catalogue, RunnerFactory factory, SideBar& sideBar, OpenSession& session,
                             QObject* parent)
    : QObject(parent), m_catalogue(catalogue), m_sideBar(sideBar), m_session(session), m_bridge(std::move(factory)),
      m_geometry(sideBar, m_bridge.worker())
{
    connect(&m_bridge, &RunBridge::updated, this, &RunController::take);
    connect(&m_bridge, &RunBridge::runningChanged, this, [this](bool running) {
        if (!running)
            workerStopped();
        emit busyChanged();
    });
    connect(this, &RunController::failed, this, [this] { m_plan.reset(); });
    connect(&sideBar, &SideBar::changed, this, &RunController::settingsChanged);
    connect(&sideBar.processors(), &ProcessorSection::presetChosen, this, &RunController::checkGeometry);
    connect(&sideBar.processors(), &ProcessorSection::gpuChosen, this, &RunController::openDevice);

    // Loading takes every core, which would spoil the times of a run.
    connect(&sideBar.images(), &ImagePanel::loadStarted, this, [this] {
        if (m_bridge.isRunning())
            m_plan.reset();
        m_bridge.stop();
    });
    connect(&sideBar.images(), &ImagePanel::failed, this, &RunController::pause);
    connect(&sideBar.images(), &ImagePanel::loadEnded, this, &RunController::startIfReady);
    const auto forgetResults = [this] {
        m_keptRows.clear();
        m_finishedRows.clear();
    };
    connect(&session.model(), &TrialModel::modelReset, this, forgetResults);
    // The same paths may now hold other pixels.
    connect(&sideBar.images(), &ImagePanel::currentImageChanged, this, forgetResults);
}

void RunController::openDevice(std::optional<int> gpuIndex)
{
    m_machine.reset();
    m_plan.reset();
    m_geometry.forget();
    m_bridge.worker().openDevice(gpuIndex, m_host);
}

void RunController::connectTo(const std::string& host, std::optional<int> gpuIndex)
{
    m_host = host;
    m_labTask.reset();
    m_waiting.reset();
    openDevice(gpuIndex);
}

void RunController::runWith(const Sampling& extras)
{
    m_extras = extras;
    m_labTask.reset();
    m_plan.reset();
    m_sideBar.commitTyping();
    request(Scope::Everything);
}

void RunController::carryOut(const Plan& plan)
{
    m_plan = plan;
    request(Scope::Everything);
}

void RunController::experiment(LabTask task)
{
    m_plan.reset();
    m_labTask = std::move(task);
    request(Scope::Everything);
}

void RunController::giveBackLeftover()
{
    m_switchingTo.emplace();
    m_bridge.giveBackLeftover();
}

void RunController::stop()
{
    if (m_tuning)
        m_tuning->giveUp();
    pause();
}

void RunController::pause()
{
    m_labTask.reset();
    m_waiting.reset();
    m_plan.reset();
    m_bridge.stop();
    emit busyChanged();
}

void RunController::setLive(bool live)
{
    m_isLive = live;
    if (live && !isBusy())
        request(Scope::WhatChanged);
    else if (!isBusy())
        workerStopped();
}

void RunController::settingsChanged()
{
    checkGeometry();
    if (m_isLive) {
        m_plan.reset();
        request(Scope::WhatChanged);
    }
}

void RunController::request(Scope scope)
{
    m_waiting = m_waiting == Scope::Everything ? Scope::Everything : scope;
    startIfReady();
}

void RunController::startIfReady()
{
    if (m_waiting && m_machine && !m_switchingTo && !m_sideBar.images().isLoading()) {
        try {
            if (std::optional<LabTask> task = std::exchange(m_labTask, std::nullopt)) {
                m_waiting.reset();
                return startExperiment(std::move(*task));
            }
            if (m_plan && m_plan->sweep) {
                m_waiting.reset();
                return startTuning(*std::exchange(m_plan, std::nullopt));
            }
            // Which cores there are, and so what the settings come to, is known only after the switch.
            if (const Selection selection = m_sideBar.selection(); selection.power != m_board.held) {
                requireExpandable(selection, m_catalogue, *m_machine);
                return switchPower(selection.power);
            }
            start(*m_waiting);
        } catch (const InputError& error) {
            if (m_isLive)
                m_bridge.stop();
            emit failed(error.what());
        }
        m_waiting.reset();
        if (!m_bridge.isRunning() && !m_isLive)
            workerStopped();
    }
    emit busyChanged();
}

void RunController::switchPower(const PowerProfile& profile)
{
    m_switchingTo = profile;
    m_bridge.switchPower(profile);
}

void RunController::workerStopped()
{
    if (std::exchange(m_isExperimenting, false))
        emit rivalsChanged(m_session.model().lastQuestion());
    if (m_tuning)
        finishTuning(std::move(*m_tuning));
    if (const auto wanted = std::exchange(m_switchingTo, std::nullopt); wanted && *wanted != m_board.held) {
        if (std::exchange(m_waiting, std::nullopt) == Scope::Everything && m_board.needsReboot)
            keepPending();
        emit switchFailed();
    }
    if (m_waiting)
        startIfReady();
    else if (m_isLive)
        reserveForNextChange();
    else if (!m_board.held.asksNothing() && !m_switchingTo)
        switchPower({});
    else
        endPlanIfDone();
}

void RunController::startTuning(const Plan& plan)
{
    const OpenTuning& tuning = m_tuning.emplace(m_session, m_machine.value(), plan);
    m_keptRows.clear();
    m_finishedRows.clear();
    emit runStarted();
    if (const std::string warning = tuning.warning(); !warning.empty())
        emit failed(warning);
    m_bridge.tune(tuning.task(m_sideBar.images().inputs()), m_catalogue, m_session.path().toStdString());
}

void RunController::startExperiment(LabTask task)
{
    const ImageSet shown = m_sideBar.images().inputs();
    std::string sessionPath = m_session.pathForRun(m_machine.value());
    m_isExperimenting = true;
    m_keptRows.clear();
    m_finishedRows.clear();
    emit runStarted();
    m_bridge.experiment(std::move(task), shown, m_catalogue, std::move(sessionPath));
    emit busyChanged();
}

void RunController::finishTuning(OpenTuning tuning)
{
    m_tuning.reset();
    try {
        const OpenTuning::Ending ending = tuning.close();
        if (ending == OpenTuning::Ending::Paused)
            return emit tuningPaused();
        if (ending == OpenTuning::Ending::AwaitsReboot)
            return emit planKept(tuning.plan());
        if (const std::string problem = tuning.rememberWinner(); !problem.empty())
            emit failed(problem);
        emit planFinished(tuning.plan());
    } catch (const InputError& error) {
        emit failed(error.what());
    }
}

void RunController::keepPending()
{
    try {
        const Plan plan = makePlan(m_sideBar.images().inputs().source, m_sideBar.selection(), m_sideBar.sampling(),
                                   m_machine.value_or(Machine{}));
        if (const std::optional<Plan> continued = std::exchange(m_plan, std::nullopt))
            emit planKept(*continued);
        else if (m_machine)
            emit planKept(m_session.keepPending(*m_machine, plan));
    } catch (const InputError& error) {
        emit failed(error.what());
    }
}

void RunController::endPlanIfDone()
{
    try {
        if (const std::optional<Plan> plan = std::exchange(m_plan, std::nullopt)) {
            m_session.endPlan(*plan);
            emit planFinished(*plan);
        }
    } catch (const InputError& error) {
        emit failed(error.what());
    }
}

void RunController::start(Scope scope)
{
    const Selection selection = m_sideBar.selection();
    RunRequest request{m_sideBar.images().inputs(), expand(selection, m_catalogue, *m_machine), m_sideBar.sampling()};
    request.sampling.coldStart = std::exchange(m_extras.coldStart, false);
    request.sampling.sanitize = std::exchange(m_extras.sanitize, false);
    const InputRecord inputs = request.inputs.record();
    m_sideBar.workload().plan(inputs.format, inputs.count, selection.parameters);
    if (m_sideBar.workload().truth != TruthKind::None)
        m_sideBar.workload().requireUsableTruth(request.inputs);

    std::string sessionPath = m_session.pathForRun(*m_machine);
    m_keptRows.clear();
    if (scope == Scope::WhatChanged && request.sampling == m_lastSampling)
        leaveOutWhatIsMeasured(request);
    m_finishedRows = m_keptRows;
    m_lastSampling = request.sampling;
    emit runStarted();
    if (request.configs.empty()) {
        m_bridge.stop();
        emit rivalsChanged(m_keptRows);
        return reserveForNextChange();
    }
    m_bridge.start(std::move(request), m_catalogue, std::move(sessionPath));
}

/// Dragging the block must not wait for the CPU, whose time it cannot change.
void RunController::leaveOutWhatIsMeasured(RunRequest& request)
{
    const InputRecord inputs = request.inputs.record();
    std::vector<Config>& configs = request.configs;
    for (const int row : m_finishedRows) {
        const Trial& trial = m_session.trials().at(row);
        const auto same = std::find(configs.begin(), configs.end(), trial.config);
        if (same != configs.end() && trial.inputs == inputs && trial.hasTimes() &&
            trial.stopReason != StopReason::Stopped) {
            configs.erase(same);
            m_keptRows.push_back(row);
        }
    }
    std::stable_partition(configs.begin(), configs.end(),
                          [](const Config& config) { return config.processor == Processor::Gpu; });
}

void RunController::take(const RunUpdate& update)
{
    TrialModel& model = m_session.model();
    const auto withKeptRows = [&] {
        std::vector<int> rows = model.lastRun();
        rows.insert(rows.begin(), m_keptRows.begin(), m_keptRows.end());
        return rows;
    };
    const int rowsBefore = model.rowCount();
    const bool wasUnderway = model.isFollowingRun();
    model.apply(update);
    if (update.tuningEnd && m_tuning)
        m_tuning->noteEnd(*update.tuningEnd);
    if (update.saveFailed)
        m_session.noteFailedSave();
    if (!update.started.empty() && model.rowCount() > rowsBefore)
        emit rivalsChanged(withKeptRows());
    if (update.ended && (wasUnderway || !update.started.empty()) && !m_bridge.worker().isRunning() && !isOccupied())
        m_finishedRows = withKeptRows();

    if (update.machine)
        takeMachine(update);
    if (!update.resources.empty()) {
        m_geometry.learn(update.resources);
        checkGeometry();
    }
    emit updated(update);
    if (!update.problem.empty()) {
        if (!m_machine)
            m_waiting.reset();
        if (m_sideBar.sampling().sensors == SensorUse::Root)
            emit switchFailed();
        emit failed(update.problem);
    }
}

void RunController::takeMachine(const RunUpdate& update)
{
    const bool isNewDevice = !m_machine;
    m_machine = update.machine;
    m_board = update.board;
    // What was meant for a board that could not be reached must not run here instead.
    if (const std::string reached = m_machine->remote ? m_machine->remote->host : "";
        isNewDevice && !update.problem.empty() && std::exchange(m_host, reached) != reached)
        m_waiting.reset();
    m_sideBar.setMachine(*m_machine, m_board.modes,
                         m_board.held.asksNothing() ? std::optional(m_board.state) : std::nullopt);
    if (!isNewDevice) {
        if (m_board.held.asksNothing())
            emit boardReleased();
        return checkGeometry();
    }
    emit machineChanged();
    settingsChanged();
    startIfReady();
}

/// Pinning a large job's memory takes longer than a user should wait for the answer to a change.
void RunController::reserveForNextChange()
{
    for (const int row : m_finishedRows) {
        if (const Trial& trial = m_session.trials().at(row); trial.config.processor == Processor::Gpu)
            return m_bridge.worker().reserve(trial.config, trial.inputs);
    }
}

} // namespace jetdyno
