#include "ui/window/tuning_commands.h"

#include "core/session/t4.h"
#include "core/support/lists.h"
#include "core/tune/sweep_points.h"
#include "ui/common/availability.h"
#include "ui/common/qt_text.h"
#include "ui/controls/side_bar.h"
#include "ui/controls/sweep_dialog.h"
#include "ui/images/image_panel.h"
#include "ui/plots/charts_panel.h"
#include "ui/trials/trial_table.h"
#include "ui/window/main_window.h"
#include "ui/window/results_view.h"

#include <QAction>
#include <QComboBox>
#include <QFileInfo>

namespace jetdyno {

TuningCommands::TuningCommands(MainWindow& window, const Catalogue& catalogue, WindowActions& actions,
                               FileDialogs& dialogs, Exporter& exporter)
    : m_window(window), m_catalogue(catalogue), m_actions(actions), m_dialogs(dialogs), m_exporter(exporter)
{
    window.whenTriggered(actions.tune, [this] {
        m_window.kernels().prepareToMeasure();
        start(usualSweep());
    });
    window.whenTriggered(actions.sweep, [this] {
        m_window.kernels().prepareToMeasure();
        askForSweep();
    });
    window.whenTriggered(actions.pause, [this] { m_window.controller().pause(); });
    window.whenTriggered(actions.compareTrials, [this] { compareSelected(); });
    window.whenTriggered(actions.compareSession, [this] { compareWithSession(); });
    window.results().table().addAction(actions.compareTrials);
}

void TuningCommands::enableActions()
{
    const QString busy = reasonIf(!m_window.isIdle(), whileRunning());
    setWhyDisabled(m_actions.tune, busy);
    setWhyDisabled(m_actions.sweep, busy);
    m_actions.pause->setVisible(m_window.controller().isTuning());
    for (QAction* action : {m_actions.run, m_actions.live})
        setWhyDisabled(action, reasonIf(m_window.controller().isOccupied(), whileRunning()));
    for (QAction* action : {m_actions.compareTrials, m_actions.compareSession})
        setWhyDisabled(action, reasonIf(m_window.session().trials().empty(), beforeAnyTrial(), busy));
}

Sweep TuningCommands::usualSweep() const
{
    const SideBar& sideBar = m_window.sideBar();
    const Selection selection = sideBar.selection();
    const InputRecord inputs = sideBar.images().inputs().record();
    Sweep sweep;
    sweep.axes = usualAxes(selection, sideBar.workload(),
                           *sideBar.workload().plan(inputs.format, inputs.count, selection.parameters),
                           m_window.controller().machine().value());
    // On a discrete GPU "all" leaves out unified memory, which checking its box names.
    if (sweep.axes.count(axis::memory) > 0 && isAmong(MemoryMode::Unified, selection.memoryModes))
        sweep.axes[axis::memory] += ",unified";
    sweep.objective = static_cast<Objective>(m_actions.figure->currentIndex());
    return sweep;
}

void TuningCommands::askForSweep()
{
    const SideBar& sideBar = m_window.sideBar();
    auto* dialog = new SweepDialog(usualSweep(), sideBar.selection(), sideBar.images().inputs().record(), m_catalogue,
                                   m_window.controller().machine().value(), &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { start(dialog->sweep()); });
    dialog->open();
}

void TuningCommands::start(const Sweep& sweep)
{
    const SideBar& sideBar = m_window.sideBar();
    const Machine& machine = m_window.controller().machine().value();
    const InputRecord inputs = sideBar.images().inputs().record();
    Sampling sampling = sideBar.sampling();
    sampling.energy = sampling.energy || sweep.objective == Objective::Energy;
    try {
        sampling.validate();
        requireSweepable(sweep, sideBar.selection(), inputs, m_catalogue, machine);
    } catch (const InputError& error) {
        return m_window.report(error.what());
    }
    m_actions.live->setChecked(false);
    m_actions.figure->setCurrentIndex(static_cast<int>(figureOf(sweep.objective)));
    m_actions.showCharts(sweep.axes.count(axis::image) > 0 ? ChartKind::Sizes : ChartKind::HeatMap,
                         ChartKind::BestSoFar);
    m_window.controller().carryOut(makeTuningPlan(inputs.source, sideBar.selection(), sampling, sweep, machine));
}

void TuningCommands::compareSelected()
{
    const std::vector<NumberedTrial> shown = m_window.results().shownTrials();
    if (shown.size() != 2)
        throw InputError("select two trials in the table to compare them; Ctrl+click adds the second");
    const auto party = [&](const NumberedTrial& entry) {
        return CompareDialog::Party{tr("trial %1").arg(entry.number),
                                    {m_window.session().machine().value(), {*entry.trial}, {}, {}}};
    };
    showComparison(party(shown.front()), party(shown.back()));
}

void TuningCommands::compareWithSession()
{
    const QString path = m_dialogs.askForSession().value(0);
    if (!path.isEmpty()) {
        showComparison(
            {QFileInfo(path).fileName(), readResults(path.toStdString())},
            {tr("this session"), {m_window.session().machine().value(), m_window.session().trials(), {}, {}}});
    }
}

void TuningCommands::showComparison(CompareDialog::Party baseline, CompareDialog::Party candidate)
{
    auto* dialog = new CompareDialog(std::move(baseline), std::move(candidate),
                                     static_cast<Objective>(m_actions.figure->currentIndex()), &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &CompareDialog::exportRequested, this, [this](const ChartView& chart, const QString& title) {
        m_exporter.saveChart(chart.build(), title, "comparison");
    });
    connect(dialog, &CompareDialog::csvRequested, &m_exporter, &Exporter::saveComparisonCsv);
    dialog->open();
}

} // namespace jetdyno
