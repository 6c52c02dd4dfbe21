#include "ui/window/restorer.h"

#include "core/diagnose/advice.h"
#include "core/own/kernel_files.h"
#include "core/tune/podium.h"
#include "ui/controls/side_bar.h"
#include "ui/images/image_panel.h"
#include "ui/trials/trial_table.h"
#include "ui/window/main_window.h"
#include "ui/window/results_view.h"

#include <QAction>

namespace jetdyno {

void Restorer::showLatest()
{
    const std::vector<Trial>& trials = m_window.session().trials();
    const std::vector<int> rows = m_window.session().model().lastQuestion();
    if (rows.empty())
        return;
    m_window.results().table().selectRows(rows);
    m_actions.sweepCharts->setChecked(trials.back().tune.has_value());

    // The settings worth having are a tuning's winner's, and those that an experiment began from.
    if (const Trial* winner = latestWinner(listOf(trials)))
        return restore({static_cast<int>(winner - trials.data())});
    if (!trials.back().experiment)
        return restore(rows);
    m_actions.showCharts(ChartKind::Gains, ChartKind::Modes);
    const auto onGpu =
        std::find_if(rows.begin(), rows.end(), [&](int row) { return trials[row].config.processor == Processor::Gpu; });
    restore({onGpu != rows.end() ? *onGpu : rows.front()});
}

void Restorer::restore(const std::vector<int>& rows)
{
    const Trial last = m_window.session().trials().at(rows.back());
    if (last.config.isRecorded())
        return;
    std::vector<Config> configs;
    for (const NumberedTrial& entry : m_window.session().model().numbered(rows))
        configs.push_back(changeOf(*entry.trial).config);
    const std::optional<OwnKernel> own =
        last.config.own.isSet() ? m_window.kernels().reopen(configs.back().own) : OwnKernel{};
    if (!own)
        return;

    SideBar& sideBar = m_window.sideBar();
    Selection selection = sideBar.selection();
    selection.adopt(configs);
    selection.own = *own;
    Sampling sampling = sideBar.sampling();
    sampling.flushL2 = last.frames ? sampling.flushL2 : last.conditions.flushL2;
    sampling.quiet = last.conditions.quiet;
    sampling.fps = last.frames ? last.frames->fps : std::nullopt;
    sampling.durationMs = last.frames ? std::optional(last.frames->spanMs) : std::nullopt;
    sideBar.display(selection, sampling);
    sideBar.images().restore(last.inputs);
    m_window.controller().settingsChanged();
}

void Restorer::continuePlan(Plan plan)
{
    RunController& controller = m_window.controller();
    // It is offered again once that board has answered.
    if (plan.host != controller.host())
        return controller.connectTo(plan.host);
    try {
        attachKernel(plan.selection.own);
    } catch (const InputError& error) {
        return m_window.report(error.what());
    }
    m_window.sideBar().display(plan.selection, plan.sampling);
    m_window.sideBar().images().open(plan.images);
    m_actions.sweepCharts->setChecked(plan.sweep.has_value());
    controller.carryOut(plan);
}

} // namespace jetdyno
