#include "ui/window/results_view.h"

#include "ui/common/notice.h"
#include "ui/plots/charts_panel.h"
#include "ui/preview/preview_panel.h"
#include "ui/trials/trial_table.h"
#include "ui/trials/verdict_banner.h"

#include <QVBoxLayout>

namespace jetdyno {

ResultsView::ResultsView(TrialModel& trials, QWidget* parent)
    : QWidget(parent), m_trials(trials), m_notice(new Notice("notice")), m_offer(new Notice("offer")),
      m_verdict(new VerdictBanner), m_table(new TrialTable(trials)),
      m_charts(new ChartsPanel([this] { return shownTrials(); })), m_previews(new PreviewPanel),
      m_splitter(new QSplitter(Qt::Vertical))
{
    m_splitter->addWidget(m_charts);
    m_splitter->addWidget(m_previews);
    m_splitter->addWidget(m_table);
    m_splitter->setHandleWidth(6);
    m_splitter->setSizes({4700, 2850, 2450});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 8, 10, 2);
    layout->addWidget(m_notice);
    layout->addWidget(m_offer);
    layout->addWidget(m_verdict);
    layout->addWidget(m_splitter, 1);

    m_refreshSoon.setSingleShot(true);
    connect(&m_refreshSoon, &QTimer::timeout, this, &ResultsView::refresh);
    const auto refreshSoon = [this] { m_refreshSoon.start(0); };
    connect(m_table, &TrialTable::shownRowsChanged, this, refreshSoon);
    connect(&trials, &TrialModel::dataChanged, this, refreshSoon);
    connect(&trials, &TrialModel::rowsRemoved, this, refreshSoon);
    connect(&trials, &TrialModel::modelReset, this, refreshSoon);
}

std::vector<NumberedTrial> ResultsView::shownTrials() const
{
    return m_trials.numbered(m_table->shownRows());
}

TrialList ResultsView::shownTrialList() const
{
    TrialList shown;
    for (const NumberedTrial& entry : shownTrials())
        shown.push_back(entry.trial);
    return shown;
}

void ResultsView::refresh()
{
    m_verdict->display(shownTrialList());
    m_charts->refresh();
}

} // namespace jetdyno
