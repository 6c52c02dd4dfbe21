#include "ui/window/main_window.h"

#include "ui/common/availability.h"
#include "ui/common/drawing_heap.h"
#include "ui/common/icons.h"
#include "ui/common/notice.h"
#include "ui/common/qt_text.h"
#include "ui/common/tab_order.h"
#include "ui/controls/connect_dialog.h"
#include "ui/controls/side_bar.h"
#include "ui/images/image_panel.h"
#include "ui/plots/charts_panel.h"
#include "ui/preview/preview_panel.h"
#include "ui/trials/trial_table.h"
#include "ui/window/about_dialogs.h"
#include "ui/window/results_view.h"
#include "ui/window/view_commands.h"

#include <QAction>
#include <QCloseEvent>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QProgressBar>
#include <QScreen>
#include <QStatusBar>

namespace jetdyno {

MainWindow::MainWindow(const Catalogue& catalogue, RunnerFactory factory, const Startup& startup)
    : m_sideBar(new SideBar(catalogue)), m_results(new ResultsView(m_session, catalogue)), m_actions(*this),
      m_dialogs(*this, m_preferences), m_exporter(m_dialogs, m_session, *m_results),
      m_controller(catalogue, std::move(factory), *m_sideBar, m_session),
      m_offers(m_results->offer(), m_controller, m_session, *m_sideBar),
      m_tuning(*this, catalogue, m_actions, m_dialogs, m_exporter), m_kernels(*this, catalogue, m_actions, m_dialogs),
      m_diagnosing(*this, catalogue, m_actions), m_restorer(*this, m_actions),
      m_files(*this, m_actions, m_dialogs, m_preferences, m_restorer), m_progress(new QProgressBar),
      m_sessionLabel(plainLabel("sessionState")), m_caseScene(startup.caseScene)
{
    reserveHeapForDrawing();
    setWindowIcon(applicationIcon());

    setCentralWidget(new QWidget);
    auto* layout = new QHBoxLayout(centralWidget());
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_sideBar);
    layout->addWidget(m_results, 1);

    m_progress->setFixedSize(160, fontMetrics().height() - 2);
    m_progress->setTextVisible(false);
    m_sessionLabel->setWordWrap(false);
    m_sessionLabel->setForegroundRole(QPalette::PlaceholderText);
    statusBar()->addPermanentWidget(m_progress);
    statusBar()->addPermanentWidget(m_sessionLabel);

    connectImagesAndSession();
    connectRunning();
    connectViewActions();
    connectExports(catalogue);
    start(startup);
}

MainWindow::~MainWindow()
{
    // These refer to members, and as children they would otherwise outlive them.
    m_controller.disconnect();
    for (QObject* child : centralWidget()->findChildren<QObject*>())
        child->disconnect(&m_kernels);
    delete takeCentralWidget();
}

void MainWindow::start(const Startup& startup)
{
    const QSettings& settings = m_preferences.store();
    if (!restoreGeometry(settings.value("window/geometry").toByteArray()))
        resize(QSize(1440, 860).boundedTo(screen()->availableSize()));
    restoreView(settings, m_actions, *m_results, startup.theme);

    m_controller.connectTo(startup.host, startup.gpuIndex);
    m_sideBar->display(m_preferences.selection(), m_preferences.sampling());
    const bool hasTrials = !startup.session.empty() &&
                           m_files.openSession(toQt(startup.session), startup.sessionMayBeNew) &&
                           !m_session.trials().empty();
    if (!startup.kernelPath.empty()) {
        m_kernels.open(startup.kernelPath, startup.binding);
        m_results->showEditor(true);
    }
    if (std::optional<Selection> selection = startup.selection) {
        selection->own = startup.kernelPath.empty() ? OwnKernel{} : m_sideBar->selection().own;
        selection->workload = startup.kernelPath.empty() ? selection->workload : m_sideBar->workload().name;
        m_sideBar->display(*selection, startup.sampling);
    }
    if (!hasTrials || m_session.trials().back().config.isRecorded() || startup.images != ImageSource{})
        m_sideBar->images().open(startup.images);
    if (startup.chart)
        m_actions.showChart[*startup.chart]->trigger();
    showSessionState();
    enableActions();
}

void MainWindow::whenTriggered(QAction* action, const std::function<void()>& effect)
{
    connect(action, &QAction::triggered, this, [this, effect] {
        try {
            m_sideBar->commitTyping();
            effect();
        } catch (const InputError& error) {
            report(error.what());
        }
    });
}

void MainWindow::connectImagesAndSession()
{
    ImagePanel& images = m_sideBar->images();
    connect(&images, &ImagePanel::loadStarted, this, &MainWindow::enableActions);
    connect(&images, &ImagePanel::failed, this, &MainWindow::report);
    connect(&images, &ImagePanel::currentImageChanged, this, &MainWindow::showCurrentImage);
    const auto clearOutputs = [this] {
        m_results->previews().setOutputs({});
        enableActions();
    };
    connect(&images, &ImagePanel::changed, this, clearOutputs);
    connect(&m_session.model(), &TrialModel::modelReset, this, clearOutputs);
    connect(&m_session, &OpenSession::changed, this, &MainWindow::showSessionState);
}

void MainWindow::connectRunning()
{
    for (QAction* action : {m_actions.run, m_actions.coldStart, m_actions.sanitize}) {
        Sampling extras;
        extras.coldStart = action == m_actions.coldStart;
        extras.sanitize = action == m_actions.sanitize;
        whenTriggered(action, [this, extras] { run(extras); });
    }
    connect(m_actions.connectBoard, &QAction::triggered, this, &MainWindow::askForBoard);
    connect(m_actions.stop, &QAction::triggered, &m_controller, &RunController::stop);
    connect(m_actions.live, &QAction::toggled, &m_controller, &RunController::setLive);
    connect(&m_results->table(), &TrialTable::restoreRequested, this, [this](int row) { m_restorer.restore({row}); });
    connect(&m_results->findings(), &FindingsPanel::useRequested, this, [this](int row) { m_restorer.restore({row}); });

    connect(&m_controller, &RunController::failed, this, &MainWindow::report);
    connect(this, &MainWindow::stateChanged, &m_tuning, &TuningCommands::enableActions);
    connect(this, &MainWindow::stateChanged, &m_diagnosing, &DiagnoseCommands::enableActions);
    connect(&m_offers, &Offers::failed, this, &MainWindow::report);
    connect(&m_offers, &Offers::continueRequested, this, &MainWindow::continuePlan);
    // Each change would otherwise ask for the password again.
    connect(&m_controller, &RunController::switchFailed, this, [this] { m_actions.live->setChecked(false); });
    connect(&m_controller, &RunController::busyChanged, this, [this] {
        if (!m_controller.isBusy() && m_files.openWaitingSession())
            m_offers.refresh();
        enableActions();
        emit stateChanged();
    });
    connect(&m_controller, &RunController::rivalsChanged, &m_results->table(), &TrialTable::selectRows);
    connect(&m_controller, &RunController::machineChanged, this, [this] {
        m_results->previews().setHasGpu(m_controller.machine()->gpu.has_value());
        m_offers.refresh();
        showSessionState();
    });
    connect(&m_controller, &RunController::runStarted, this, [this] {
        m_lastProblem.clear();
        m_results->notice().hide();
        m_progress->setValue(0);
        if (!m_actions.live->isChecked())
            m_results->charts().resetZoom();
    });
    connect(&m_controller, &RunController::updated, this, [this](const RunUpdate& update) {
        if (update.outputs)
            m_results->previews().setOutputs(*update.outputs);
        if (!update.activity.empty()) {
            statusBar()->showMessage(toQt(update.activity) + "…");
            m_progress->setValue(static_cast<int>(update.progress * 100));
        }
        if (update.ended) {
            statusBar()->clearMessage();
            showSessionState();
        }
    });
}

void MainWindow::connectViewActions()
{
    connectViewCommands(m_actions, *m_results, m_theme);
    connect(&m_results->charts(), &ChartsPanel::trialClicked, this, [this](int number) {
        m_results->table().selectRows({number - 1});
        if (!m_controller.isOccupied())
            m_restorer.restore({number - 1});
    });
    connect(m_actions.about, &QAction::triggered, this, [this] { showAboutDialog(*this); });
    connect(m_actions.aboutMachine, &QAction::triggered, this, [this] {
        if (const auto& machine = m_session.machine() ? m_session.machine() : m_controller.machine())
            showMachineDialog(*this, *machine,
                              m_session.trials().empty() ? Ceilings{} : m_session.trials().back().conditions.ceilings);
    });
}

void MainWindow::connectExports(const Catalogue& catalogue)
{
    connectExportCommands(m_actions, *m_results, m_exporter, catalogue);
    connect(&m_exporter, &Exporter::copied, this, [this] { statusBar()->showMessage(tr("Copied as Markdown"), 8000); });
    connect(&m_exporter, &Exporter::failed, this, &MainWindow::report);
    connect(&m_exporter, &Exporter::saved, this,
            [this](const QString& path) { statusBar()->showMessage(tr("Saved %1").arg(path), 8000); });
}

bool MainWindow::isIdle() const
{
    return m_controller.machine() && !m_sideBar->images().isLoading() && !m_controller.isBusy() &&
           !m_kernels.isCompiling();
}

void MainWindow::continuePlan(const PendingPlan& pending)
{
    m_actions.live->setChecked(false);
    if (!m_controller.isBusy() &&
        (pending.session == m_session.path().toStdString() || m_files.openSession(toQt(pending.session))))
        m_restorer.continuePlan(pending.plan);
}

void MainWindow::run(const Sampling& extras)
{
    m_kernels.prepareToMeasure();
    if (extras.coldStart)
        m_actions.showCharts(ChartKind::ColdStart, ChartKind::FirstFrames);
    m_controller.runWith(extras);
}

void MainWindow::askForBoard()
{
    auto* dialog =
        new ConnectDialog(m_preferences.store().value("remote/host").toString(), !m_controller.host().empty(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &ConnectDialog::hostChosen, this, [this](const std::string& host) {
        if (!host.empty())
            m_preferences.store().setValue("remote/host", toQt(host));
        m_actions.live->setChecked(false);
        m_controller.connectTo(host);
    });
    dialog->open();
}

void MainWindow::showCurrentImage()
{
    const ImagePanel& panel = m_sideBar->images();
    m_results->previews().setInput(panel.images().images.at(panel.currentIndex()),
                                   toQt(panel.images().name(panel.currentIndex())), panel.images().images.front());
}

void MainWindow::showSessionState()
{
    const QFileInfo file(m_session.path());
    const auto& recordedOn = m_session.machine();
    const bool isForeign = recordedOn && m_controller.machine() && !recordedOn->isSameHardware(*m_controller.machine());
    m_results->charts().setDevice(recordedOn && recordedOn->gpu ? std::optional(recordedOn->gpu->limits)
                                                                : std::nullopt);
    const QString host = toQt(m_controller.host());
    const QString program = host.isEmpty() ? "jetdyno" : tr("jetdyno on %1").arg(host);
    setWindowTitle(m_session.path().isEmpty() ? program : file.completeBaseName() + " – " + program);
    m_actions.connectBoard->setIconText(
        host.isEmpty() ? tr("Connect…") : tr("On %1").arg(fontMetrics().elidedText(host, Qt::ElideMiddle, 130)));
    m_sessionLabel->setText(isForeign ? tr("Recorded on %1; Run starts a new session").arg(toQt(recordedOn->title()))
                            : m_session.hasUnsavedTrials() ? tr("Not saved")
                            : file.exists()                ? tr("Saved as %1").arg(file.fileName())
                                                           : QString());
    m_sessionLabel->setToolTip(plainTooltip(m_session.path()));
    if (file.exists() && m_preferences.recent().value(0) != QStringList(m_session.path()))
        m_preferences.addRecent({m_session.path()});
    enableActions();
}

void MainWindow::enableActions()
{
    // Writing a file would disturb a run, and would catch its trials half made.
    const bool isBusy = m_controller.isBusy();
    const QString busy = reasonIf(isBusy, whileRunning());
    const QString whyNotExport = reasonIf(m_session.trials().empty(), beforeAnyTrial(), busy);
    setWhyDisabled(m_actions.stop, reasonIf(!isBusy, tr("Nothing is running")));
    setWhyDisabled(m_actions.newSession, busy);
    m_progress->setVisible(isBusy);
    m_tuning.enableActions();
    m_kernels.enableActions();
    m_diagnosing.enableActions();
    setWhyDisabled(m_actions.connectBoard, busy);
    m_results->setOccupied(m_controller.isOccupied());
    for (QAction* action : {m_actions.saveSession, m_actions.exportTrials, m_actions.exportSamples, m_actions.exportT4,
                            m_actions.exportBenchmark, m_actions.exportProject, m_actions.exportReport})
        setWhyDisabled(action, whyNotExport);
    for (const auto& [kind, action] : m_actions.exportChart)
        setWhyDisabled(action, whyNotExport);
    for (const auto& [processor, action] : m_actions.exportOutput)
        setWhyDisabled(action,
                       reasonIf(m_results->previews().outputs().sides.count(processor) == 0,
                                tr("There is no such output yet; run on the %1").arg(toQt(titleOf(processor))), busy));
}

void MainWindow::report(const std::string& problem)
{
    m_lastProblem = problem;
    m_results->notice().report(problem);
    emit stateChanged();
}

bool MainWindow::focusNextPrevChild(bool next)
{
    return focusNextAsSeen(*this, next);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_kernels.mayClose())
        return event->ignore();
    QSettings& settings = m_preferences.store();
    settings.setValue("window/geometry", saveGeometry());
    rememberView(settings, m_actions, *m_results, m_theme.choice());
    if (m_controller.machine())
        m_preferences.remember(m_sideBar->selection(), m_sideBar->sampling(), *m_controller.machine());
    QMainWindow::closeEvent(event);
}

} // namespace jetdyno
