#pragma once

#include "core/measure/trial.h"

#include <QSplitter>
#include <QTimer>
#include <QWidget>

class QTabWidget;

namespace jetdyno {

class ChartsPanel;
class Notice;
class PreviewPanel;
class TrialModel;
class TrialTable;
class VerdictBanner;

/// The answer first, then the charts, the pictures and the table. The table's selection decides what the rest shows.
class ResultsView : public QWidget {
    Q_OBJECT

public:
    explicit ResultsView(TrialModel& trials, QWidget* parent = nullptr);

    Notice& notice() const { return *m_notice; }
    Notice& offer() const { return *m_offer; }
    ChartsPanel& charts() const { return *m_charts; }
    PreviewPanel& previews() const { return *m_previews; }
    TrialTable& table() const { return *m_table; }
    QSplitter& splitter() const { return *m_splitter; }

    /// It gets a tab beside the results once it has a title.
    void setEditor(QWidget* editor);
    void setEditorTitle(const QString& title);
    bool showsEditor() const;
    void showEditor(bool shown);

    /// Valid until the model next changes.
    std::vector<NumberedTrial> shownTrials() const;
    TrialList shownTrialList() const;
    /// The tuning that the last shown trial belongs to or, if none, the session's other trials of its workload. Those
    /// of that trial's job come last.
    std::vector<NumberedTrial> study() const;

    /// Whether a tuning is underway, whose verdict may yet change.
    void setTuning(bool isTuning);

private:
    void refresh();

    TrialModel& m_trials;
    Notice* m_notice;
    Notice* m_offer;
    VerdictBanner* m_verdict;
    TrialTable* m_table;
    ChartsPanel* m_charts;
    PreviewPanel* m_previews;
    QSplitter* m_splitter;
    QTabWidget* m_pages;
    QWidget* m_editor = nullptr;
    /// Folds the many changes of one update into one refresh.
    QTimer m_refreshSoon;
    bool m_isTuning = false;
    bool m_haveTrialsChanged = true;
    /// What the study was last drawn for.
    std::string m_studyKey;
};

} // namespace jetdyno
