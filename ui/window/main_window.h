#pragma once

#include "ui/trials/open_session.h"
#include "ui/window/diagnose_commands.h"
#include "ui/window/exporter.h"
#include "ui/window/file_commands.h"
#include "ui/window/file_dialogs.h"
#include "ui/window/kernel_commands.h"
#include "ui/window/offers.h"
#include "ui/window/restorer.h"
#include "ui/window/run_controller.h"
#include "ui/window/tuning_commands.h"
#include "ui/window/window_actions.h"

#include <QMainWindow>

class QLabel;
class QProgressBar;

namespace jetdyno {

/// What the window opens with. Whatever is unset comes from its remembered settings.
struct Startup {
    ImageSource images;
    std::string session;
    bool sessionMayBeNew = false;
    std::optional<Selection> selection;
    Sampling sampling;
    std::optional<int> gpuIndex;
    /// The ssh target of a remote board.
    std::string host;
    /// A .cu file, and what the command line has made of its binding.
    std::string kernelPath;
    std::optional<Binding> binding;
    std::optional<ThemeChoice> theme;
    std::optional<ChartKind> chart;
    /// In place of the guided cases' own.
    std::optional<SceneSpec> caseScene;
};

/// Wires the parts together.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// The catalogue must outlive the window.
    MainWindow(const Catalogue& catalogue, RunnerFactory factory, const Startup& startup = {});
    ~MainWindow() override;

    RunController& controller() { return m_controller; }
    OpenSession& session() { return m_session; }
    KernelCommands& kernels() { return m_kernels; }
    SideBar& sideBar() const { return *m_sideBar; }
    ResultsView& results() const { return *m_results; }

    /// One session, or a .cu file, images and folders.
    void openPaths(const QStringList& paths) { m_files.openPaths(paths); }
    /// What is typed counts first, and an InputError of the effect is reported.
    void whenTriggered(QAction* action, const std::function<void()>& effect);
    const std::optional<SceneSpec>& caseScene() const { return m_caseScene; }

    /// Whether the machine is known, the images are loaded and nothing is running.
    bool isIdle() const;
    /// What the notice strip last said, or an empty string if it has said nothing since the last run began.
    const std::string& lastProblem() const { return m_lastProblem; }

    void report(const std::string& problem);

signals:
    /// It may have become idle, or met a problem.
    void stateChanged();

protected:
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    void connectImagesAndSession();
    void connectRunning();
    void connectViewActions();
    void connectExports(const Catalogue& catalogue);
    void start(const Startup& startup);

    void continuePlan(const PendingPlan& pending);
    void run(const Sampling& extras);
    void askForBoard();

    void showCurrentImage();
    void showSessionState();
    void enableActions();

    Preferences m_preferences;
    Theme m_theme;
    OpenSession m_session;
    SideBar* m_sideBar;
    ResultsView* m_results;
    WindowActions m_actions;
    FileDialogs m_dialogs;
    Exporter m_exporter;
    RunController m_controller;
    Offers m_offers;
    TuningCommands m_tuning;
    KernelCommands m_kernels;
    DiagnoseCommands m_diagnosing;
    Restorer m_restorer;
    FileCommands m_files;
    QProgressBar* m_progress;
    QLabel* m_sessionLabel;
    std::string m_lastProblem;
    std::optional<SceneSpec> m_caseScene;
};

} // namespace jetdyno
