#include "ui/plots/charts_panel.h"

#include <QAction>
#include <QTabWidget>

namespace jetdyno {

QString chartTitle(ChartKind kind)
{
    const std::array titles{ChartsPanel::tr("Histogram"), ChartsPanel::tr("Box plot"),
                            ChartsPanel::tr("Sample by sample"), ChartsPanel::tr("Phases"), ChartsPanel::tr("Board")};
    return titles.at(static_cast<std::size_t>(kind));
}

ChartsPanel::ChartsPanel(const ChartView::TrialSource& trials, QWidget* parent) : QSplitter(parent)
{
    for (const auto& kinds : {std::vector{ChartKind::Histogram, ChartKind::BoxPlot},
                              std::vector{ChartKind::Phases, ChartKind::Timeline, ChartKind::Board}}) {
        auto* tabs = new QTabWidget;
        for (const ChartKind kind : kinds) {
            auto* chart = m_views[kind] = new ChartView(kind, trials);
            chart->setAccessibleName(chartTitle(kind));
            chart->setContextMenuPolicy(Qt::ActionsContextMenu);
            chart->addActions({new QAction(tr("Export…"), chart), new QAction(tr("Reset Zoom"), chart)});
            connect(chart->actions().first(), &QAction::triggered, this, [this, kind] { emit exportRequested(kind); });
            connect(chart->actions().last(), &QAction::triggered, chart, &ChartView::resetZoom);
            tabs->addTab(chart, chartTitle(kind));
        }
        addWidget(tabs);
    }
    setChildrenCollapsible(false);
    setSizes({1000, 1000});
}

void ChartsPanel::bringForward(ChartKind kind)
{
    for (QTabWidget* tabs : findChildren<QTabWidget*>()) {
        if (tabs->indexOf(&view(kind)) >= 0)
            tabs->setCurrentWidget(&view(kind));
    }
}

void ChartsPanel::setOptions(const ChartOptions& options)
{
    for (const auto& [kind, chart] : m_views)
        chart->setOptions(options);
}

void ChartsPanel::resetZoom()
{
    for (const auto& [kind, chart] : m_views)
        chart->resetZoom();
}

void ChartsPanel::refresh()
{
    for (const auto& [kind, chart] : m_views)
        chart->refresh();
}

} // namespace jetdyno
