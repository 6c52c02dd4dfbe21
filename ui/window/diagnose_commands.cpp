#include "ui/window/diagnose_commands.h"

#include "core/cases/case_running.h"
#include "core/diagnose/diagnosis.h"
#include "core/image/image_loading.h"
#include "ui/common/availability.h"
#include "ui/common/qt_text.h"
#include "ui/controls/side_bar.h"
#include "ui/findings/start_page.h"
#include "ui/images/image_panel.h"
#include "ui/window/main_window.h"
#include "ui/window/results_view.h"

#include <QAction>
#include <QComboBox>

namespace jetdyno {

DiagnoseCommands::DiagnoseCommands(MainWindow& window, const Catalogue& catalogue, WindowActions& actions)
    : m_window(window), m_catalogue(catalogue), m_actions(actions)
{
    window.whenTriggered(actions.diagnose, [this] { diagnose(); });
    for (const GuidedCase& guided : guidedCases()) {
        const auto [measure, showRecording] = actions.cases.at(guided.name);
        window.whenTriggered(measure, [this, &guided] { measureCase(guided); });
        window.whenTriggered(showRecording, [this, &guided] { m_window.openPaths({toQt(unpackRecording(guided))}); });
        window.results().startPage().addCase(guided, measure, showRecording);
    }
    connect(&window.results().findings(), &FindingsPanel::tryRequested, this, &DiagnoseCommands::tryFix);
}

void DiagnoseCommands::enableActions()
{
    const std::optional<Machine>& machine = m_window.controller().machine();
    const std::optional<Machine>& recordedOn = m_window.session().machine();
    const QString busy = reasonIf(!m_window.isIdle(), whileRunning());
    setWhyDisabled(m_actions.diagnose, busy);
    m_window.results().findings().setWhyNotTry(
        machine && recordedOn && !recordedOn->isSameHardware(*machine)
            ? tr("These trials are from another machine; press Diagnose to measure this one")
            : busy);

    const QString whyNotCase =
        machine && !machine->gpu ? tr("This needs a GPU: %1").arg(toQt(machine->noGpuReason)) : busy;
    for (const auto& [name, actions] : m_actions.cases)
        setWhyDisabled(actions.measure, whyNotCase);
}

Figure DiagnoseCommands::shownFigure() const
{
    return static_cast<Figure>(m_actions.figure->currentIndex());
}

void DiagnoseCommands::diagnose()
{
    m_window.kernels().prepareToMeasure();
    const Selection selection = m_window.sideBar().selection();
    const Sampling sampling = m_window.sideBar().sampling();
    m_actions.live->setChecked(false);
    m_actions.showCharts(ChartKind::Gains, ChartKind::Modes);
    m_actions.showFindings->setChecked(true);
    m_window.controller().experiment(
        {diagnosisKind, shownFigure(), [selection, sampling, figure = shownFigure()](const ImageSet& shown, Lab& lab) {
             jetdyno::diagnose(diagnosisOf(shown, lab.configsOf(selection, sampling.sensors), sampling), figure, lab);
         }});
}

void DiagnoseCommands::tryFix(const FixToTry& fix)
{
    m_actions.live->setChecked(false);
    m_window.controller().experiment(
        {tryKind, shownFigure(), [fix, sampling = m_window.sideBar().sampling()](const ImageSet& shown, Lab& lab) {
             const ImageSet inputs = shown.source == fix.inputs.source ? shown : loadImages(fix.inputs.source);
             jetdyno::tryFix({inputs, fix.present, {}, sampling}, fix.id, fix.changes, lab);
         }});
}

void DiagnoseCommands::measureCase(const GuidedCase& guided)
{
    const CaseRun first = guided.plan(m_window.controller().machine().value()).front();
    // The controls show the mistake, so that the user can go on from it.
    const auto isOnGpu = [](const auto& rival) { return rival.second.wants(Processor::Gpu); };
    Selection mistake = std::find_if(first.rivals.begin(), first.rivals.end(), isOnGpu)->second;
    mistake.processors.clear();
    const CaseOptions options{m_window.caseScene(), m_window.sideBar().sampling().samples};

    m_actions.live->setChecked(false);
    m_window.sideBar().display(mistake, m_window.sideBar().sampling());
    if (!first.scene.empty())
        m_window.sideBar().images().open({{}, sceneOf(first, m_catalogue, options)});
    m_window.controller().settingsChanged();
    m_actions.showCharts(ChartKind::Gains, ChartKind::Modes);
    m_actions.showFindings->setChecked(true);
    m_window.controller().experiment(
        {kindOf(guided), Figure::Total, [&guided, options](const ImageSet& shown, Lab& lab) {
             runCase(guided, {options.scene, options.samples, shown}, lab);
         }});
}

} // namespace jetdyno
