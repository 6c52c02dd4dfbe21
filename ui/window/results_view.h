#pragma once

#include "core/trial/trial.h"
#include "core/workload/workload.h"

#include <QSplitter>
#include <QTimer>
#include <QWidget>

class QStackedWidget;
class QTabWidget;

namespace jetdyno {

class ChartsPanel;
class FindingsPanel;
class Notice;
class OpenSession;
class ProgramPage;
class StartPage;
class PreviewPanel;
class TrialModel;
class TrialTable;
class VerdictBanner;

/// The answer first, then the charts, the pictures and the table. The table's selection decides what the rest shows.
class ResultsView : public QWidget {
    Q_OBJECT

public:
    ResultsView(OpenSession& session, const Catalogue& catalogue, QWidget* parent = nullptr);

    Notice& notice() const { return *m_notice; }
    Notice& offer() const { return *m_offer; }
    ChartsPanel& charts() const { return *m_charts; }
    FindingsPanel& findings() const { return *m_findings; }
    StartPage& startPage() const { return *m_startPage; }
    PreviewPanel& previews() const { return *m_previews; }
    ProgramPage& program() const { return *m_program; }
    TrialTable& table() const { return *m_table; }
    QSplitter& splitter() const { return *m_splitter; }

    /// The editor gets a tab beside the results once it has a title.
    void setEditor(QWidget* editor);
    void setEditorTitle(const QString& title);
    bool showsEditor() const;
    void showEditor(bool shown);
    /// A recording has a tab too, while there is one.
    bool showsProgram() const;
    void showProgram(bool shown);

    /// Valid until the model next changes.
    std::vector<NumberedTrial> shownTrials() const;
    TrialList shownTrialList() const;
    /// The tuning or experiment that the last shown trial belongs to or, if none, the session's other trials of its
    /// workload. Trials on that trial's subject come last.
    std::vector<NumberedTrial> study() const;

    void setMetric(Metric metric);
    void showFindings(bool shown);
    /// Whether a tuning or an experiment is underway, whose verdict may yet change.
    void setOccupied(bool isOccupied);

signals:
    /// Another tab or another recording is shown.
    void pageChanged();
    /// The findings of the shown trials have been made anew.
    void findingsShown();

private:
    void followProgram();
    void refresh();
    void showAnswer(const TrialList& shown);

    OpenSession& m_session;
    const Catalogue& m_catalogue;
    TrialModel& m_trials;
    Notice* m_notice;
    Notice* m_offer;
    VerdictBanner* m_verdict;
    TrialTable* m_table;
    ChartsPanel* m_charts;
    StartPage* m_startPage;
    QStackedWidget* m_chartsOrStart;
    FindingsPanel* m_findings;
    PreviewPanel* m_previews;
    ProgramPage* m_program;
    QSplitter* m_splitter;
    QTabWidget* m_pages;
    QWidget* m_editor = nullptr;
    /// Folds the many changes of one update into one refresh.
    QTimer m_refreshSoon;
    bool m_isOccupied = false;
    bool m_wantsFindings = true;
    Metric m_metric = Metric::Total;
    bool m_haveTrialsChanged = true;
    /// What the study was last drawn for.
    std::string m_studyKey;
};

} // namespace jetdyno
