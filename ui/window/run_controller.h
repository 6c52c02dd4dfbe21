#pragma once

#include "core/session/plan.h"

#include "ui/bridge/run_bridge.h"
#include "ui/window/geometry_check.h"
#include "ui/window/open_tuning.h"

namespace jetdyno {

class OpenSession;
class SideBar;

/// Turns the side bar's settings into runs, and their results into the session's trials.
class RunController : public QObject {
    Q_OBJECT

public:
    RunController(const Catalogue& catalogue, RunnerFactory factory, SideBar& sideBar, OpenSession& session,
                  QObject* parent = nullptr);

    void openDevice(std::optional<int> gpuIndex);
    /// An empty host stands for this machine.
    void connectTo(const std::string& host, std::optional<int> gpuIndex = std::nullopt);
    const std::string& host() const { return m_host; }
    /// The answer comes as an update.
    void build(KernelSource source, int number) { m_bridge.worker().build(std::move(source), number); }
    const std::optional<Machine>& machine() const { return m_machine; }

    const BoardPower& board() const { return m_board; }

    /// Starts now, or as soon as the machine is known, the images are loaded and the board is in its profile.
    void run() { runWith({}); }
    /// The same, with the cold start or the sanitizer if `extras` asks for them.
    void runWith(const Sampling& extras);
    /// The same, for a plan whose settings the side bar shows. It ends the plan if it runs to its end.
    void carryOut(const Plan& plan);
    /// The same, for a diagnosis, a try or a case.
    void experiment(LabTask task);
    void giveBackLeftover();
    void stop();
    /// Stops, and leaves a tuning pending.
    void pause();
    /// In live mode any change of the settings measures again.
    void setLive(bool live);
    /// After the settings have changed, by the user's hand or not.
    void settingsChanged();
    /// Checks the geometry against the images and the device, and measures nothing.
    void checkGeometry() { m_geometry.refresh(m_machine); }

    /// Whether a run is in progress or waiting to start.
    bool isBusy() const { return m_bridge.isRunning() || m_waiting; }

    bool isTuning() const { return m_tuning.has_value(); }
    /// Whether many runs in a row are underway, which nothing but Stop should cut short.
    bool isOccupied() const { return isTuning() || m_isExperimenting; }

signals:
    void machineChanged();
    /// The board is in no profile of ours any more, or should not be.
    void boardReleased();
    void busyChanged();
    /// What needs authorisation could not be had, so nothing was measured.
    void switchFailed();
    void tuningPaused();
    void planKept(const jetdyno::Plan& plan);
    void planFinished(const jetdyno::Plan& plan);
    void runStarted();
    /// The session's model has taken it in already.
    void updated(const jetdyno::RunUpdate& update);
    /// The rows that answer the present settings.
    void rivalsChanged(const std::vector<int>& rows);
    void failed(const std::string& problem);

private:
    enum class Scope { Everything, WhatChanged };

    void request(Scope scope);
    void startIfReady();
    void switchPower(const PowerProfile& profile);
    void workerStopped();
    void keepPending();
    void endPlanIfDone();
    void takeMachine(const RunUpdate& update);
    void start(Scope scope);
    void startTuning(const Plan& plan);
    void startExperiment(LabTask task);
    void finishTuning(OpenTuning tuning);
    void leaveOutWhatIsMeasured(RunRequest& request);
    void take(const RunUpdate& update);
    void reserveForNextChange();

    const Catalogue& m_catalogue;
    SideBar& m_sideBar;
    OpenSession& m_session;
    RunBridge m_bridge;
    GeometryCheck m_geometry;
    std::optional<Machine> m_machine;
    std::optional<Scope> m_waiting;
    std::string m_host;
    /// For the next run alone.
    Sampling m_extras;
    bool m_isLive = false;
    BoardPower m_board;
    /// Set while the worker is switching to it.
    std::optional<PowerProfile> m_switchingTo;
    std::optional<Plan> m_plan;
    std::optional<OpenTuning> m_tuning;
    /// What the waiting run is, unless it is a plain one or a plan.
    std::optional<LabTask> m_labTask;
    bool m_isExperimenting = false;

    /// Finished rows that a live run does not measure again, and the conditions under which they were measured.
    std::vector<int> m_keptRows;
    std::vector<int> m_finishedRows;
    Sampling m_lastSampling;
};

} // namespace jetdyno
