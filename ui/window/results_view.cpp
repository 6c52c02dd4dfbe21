#include "ui/window/results_view.h"

#include "core/support/json_support.h"
#include "ui/common/notice.h"
#include "ui/findings/findings_panel.h"
#include "ui/findings/start_page.h"
#include "ui/model/open_session.h"
#include "ui/plots/charts_panel.h"
#include "ui/preview/preview_panel.h"
#include "ui/program/program_page.h"
#include "ui/trials/trial_table.h"
#include "ui/trials/verdict_banner.h"

#include <QTabWidget>
#include <QVBoxLayout>

namespace jetdyno {

ResultsView::ResultsView(OpenSession& session, const Catalogue& catalogue, QWidget* parent)
    : QWidget(parent), m_session(session), m_catalogue(catalogue), m_trials(session.model()),
      m_notice(new Notice("notice")), m_offer(new Notice("offer")), m_verdict(new VerdictBanner),
      m_table(new TrialTable(m_trials)),
      m_charts(new ChartsPanel([this] { return shownTrials(); }, [this] { return study(); })),
      m_startPage(new StartPage), m_chartsOrStart(new QStackedWidget), m_findings(new FindingsPanel),
      m_previews(new PreviewPanel), m_program(new ProgramPage(session, this)), m_splitter(new QSplitter(Qt::Vertical)),
      m_pages(new QTabWidget)
{
    m_chartsOrStart->addWidget(m_startPage);
    m_chartsOrStart->addWidget(m_charts);
    m_splitter->addWidget(m_chartsOrStart);
    m_splitter->addWidget(m_previews);
    m_splitter->addWidget(m_table);
    m_splitter->setHandleWidth(6);
    m_splitter->setSizes({4700, 2850, 2450});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 8, 10, 2);
    layout->addWidget(m_notice);
    layout->addWidget(m_offer);
    layout->addWidget(m_verdict);
    layout->addWidget(m_pages, 1);
    m_pages->setObjectName("pages");
    m_pages->setDocumentMode(true);
    m_pages->setTabBarAutoHide(true);
    auto* results = new QSplitter;
    results->addWidget(m_splitter);
    results->addWidget(m_findings);
    results->setHandleWidth(8);
    results->setChildrenCollapsible(false);
    results->setStretchFactor(0, 1);
    results->setSizes({600, 19 * fontMetrics().height()});
    m_findings->hide();
    m_pages->addTab(results, tr("Results"));
    m_program->hide();

    m_refreshSoon.setSingleShot(true);
    connect(&m_refreshSoon, &QTimer::timeout, this, &ResultsView::refresh);
    const auto refreshSoon = [this] { m_refreshSoon.start(0); };
    connect(m_table, &TrialTable::shownRowsChanged, this, refreshSoon);
    const auto trialsChanged = [this] {
        m_haveTrialsChanged = true;
        m_refreshSoon.start(0);
    };
    connect(&m_trials, &TrialModel::dataChanged, this, trialsChanged);
    connect(&m_trials, &TrialModel::rowsRemoved, this, trialsChanged);
    connect(&m_trials, &TrialModel::modelReset, this, trialsChanged);
    connect(&session, &OpenSession::proofsChanged, this, refreshSoon);
    connect(m_program, &ProgramPage::changed, this, &ResultsView::followProgram);
    connect(m_pages, &QTabWidget::currentChanged, this, refreshSoon);
    connect(m_pages, &QTabWidget::currentChanged, this, &ResultsView::pageChanged);
}

void ResultsView::followProgram()
{
    const int tab = m_pages->indexOf(m_program);
    if (m_program->hasContent() && tab < 0)
        m_pages->addTab(m_program, tr("Program"));
    if (!m_program->hasContent() && tab >= 0) {
        showProgram(false);
        m_pages->removeTab(tab);
    }
    m_refreshSoon.start(0);
    emit pageChanged();
}

bool ResultsView::showsProgram() const
{
    return m_pages->currentWidget() == m_program;
}

void ResultsView::showProgram(bool shown)
{
    if (shown != showsProgram())
        m_pages->setCurrentIndex(shown ? std::max(m_pages->indexOf(m_program), 0) : 0);
}

void ResultsView::setEditor(QWidget* editor)
{
    m_editor = editor;
    editor->setParent(this);
    editor->hide();
}

void ResultsView::setEditorTitle(const QString& title)
{
    if (m_pages->indexOf(m_editor) < 0)
        m_pages->insertTab(1, m_editor, title);
    m_pages->setTabText(1, title);
}

bool ResultsView::showsEditor() const
{
    return m_pages->currentWidget() == m_editor;
}

void ResultsView::showEditor(bool shown)
{
    m_pages->setCurrentIndex(shown ? std::max(m_pages->indexOf(m_editor), 0) : 0);
}

void ResultsView::setMetric(Metric metric)
{
    m_metric = metric;
    m_refreshSoon.start(0);
}

void ResultsView::showFindings(bool shown)
{
    m_wantsFindings = shown;
    m_program->showFindings(shown);
    m_refreshSoon.start(0);
}

void ResultsView::setOccupied(bool isOccupied)
{
    if (std::exchange(m_isOccupied, isOccupied) != isOccupied)
        m_refreshSoon.start(0);
}

std::vector<NumberedTrial> ResultsView::study() const
{
    const std::vector<NumberedTrial> shown = shownTrials();
    std::vector<NumberedTrial> members;
    if (shown.empty())
        return members;
    const Trial& anchor = *shown.back().trial;
    for (const NumberedTrial& entry : numberFromOne(listOf(m_trials.trials()))) {
        const Trial& trial = *entry.trial;
        if (anchor.tune         ? trial.tune && trial.tune->planId == anchor.tune->planId
            : anchor.experiment ? trial.experiment && trial.experiment->id == anchor.experiment->id
                                : !trial.tune && trial.config.workload == anchor.config.workload)
            members.push_back(entry);
    }
    std::stable_partition(members.begin(), members.end(),
                          [&](const NumberedTrial& entry) { return !entry.trial->hasSameWorkAs(anchor); });
    return members;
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

void ResultsView::showAnswer(const TrialList& shown)
{
    const bool isMeasuring = m_isOccupied || m_trials.isFollowingRun();
    const std::optional<Machine>& machine = m_session.machine();
    const std::optional<ExperimentMark> mark = shown.empty() ? std::nullopt : shown.back()->experiment;
    m_findings->setWaiting(isMeasuring);
    if (isMeasuring && mark)
        m_verdict->displayUnderway(*shown.back());
    if (isMeasuring)
        return;
    const Answer answer = shown.empty() || !machine
                              ? Answer{}
                              : answerFor(shown, listOf(m_trials.trials()), *machine, m_catalogue, m_metric);
    m_findings->display(answer, m_trials.trials());
    emit findingsShown();
    if (mark)
        m_verdict->showVerdict(answer.verdict, false);
}

void ResultsView::refresh()
{
    const bool hasTrials = m_trials.rowCount() > 0;
    m_chartsOrStart->setCurrentIndex(hasTrials ? 1 : 0);
    m_findings->setVisible(hasTrials && m_wantsFindings);

    const TrialList shown = shownTrialList();
    const std::optional<TuneMark> mark = shown.empty() ? std::nullopt : shown.back()->tune;
    // A tuning's finals, or whatever it is measuring, stand for the whole of it.
    const bool standsForTuning =
        mark && (shown.back()->conditions.runStartedAt.empty() || m_table->shownRows() == m_trials.lastRun());
    if (standsForTuning) {
        TrialList trials;
        for (const NumberedTrial& entry : study())
            trials.push_back(entry.trial);
        m_verdict->displayTuning(trials, mark->objective, m_isOccupied);
    } else {
        m_verdict->display(shown);
    }
    showAnswer(shown);
    if (showsProgram())
        m_verdict->showVerdict(m_program->verdict(m_isOccupied), false);
    const std::string key = shown.empty() ? ""
                                          : mark.value_or(TuneMark{}).planId +
                                                shown.back()->experiment.value_or(ExperimentMark{}).id +
                                                dump({shown.back()->config.workload, shown.back()->config.parameters,
                                                      shown.back()->inputs.format, shown.back()->inputs.count});
    const bool isOtherStudy = std::exchange(m_studyKey, key) != key;
    m_charts->refresh(std::exchange(m_haveTrialsChanged, false) || isOtherStudy);
}

} // namespace jetdyno
