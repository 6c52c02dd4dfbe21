#pragma once

#include "core/summary/verdict.h"
#include "ui/bridge/profiled_recording.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QPlainTextEdit;
class QSplitter;
class QTabWidget;

namespace jetdyno {

class ChartView;
class FramePartsView;
class OpenSession;
class ProgramFindingsPanel;
class TextTableView;
class TimelineLegend;
class TimelineView;

/// One of the session's recordings: its frames, where they go, its timeline, its kernels and its findings.
class ProgramPage : public QWidget {
    Q_OBJECT

public:
    explicit ProgramPage(const OpenSession& session, QWidget* parent = nullptr);

    /// Null while the session has none.
    const SharedProfile& shown() const { return m_shown; }
    /// The selected one, or else the costliest. Throws InputError if there is none.
    const KernelProfile& chosenKernel() const;
    Verdict verdict(bool isMeasuring) const;
    bool hasContent() const { return m_shown || m_unrecorded; }

    ProgramFindingsPanel& findings() const { return *m_findings; }
    TimelineView& timeline() const { return *m_timeline; }
    /// Beside the list of recordings.
    void addButton(QAction* action);
    void showFindings(bool shown);

    /// Until endRecording(), the page has only what the program prints.
    void beginRecording(const Program& program);
    void endRecording();
    void addOutput(const std::string& text);

signals:
    /// Its verdict or its content may have changed.
    void changed();
    void tuneRequested();

private:
    QWidget* makeTimelinePane();
    void connectKernels();
    void listRecordings();
    void showRecording();
    void explain();
    void showWhatThereIs();

    const OpenSession& m_session;
    SharedProfile m_shown;
    /// The name of the program that is being recorded, or whose recording has failed.
    std::optional<std::string> m_unrecorded;
    bool m_isRecording = false;
    bool m_wantsFindings = true;
    std::string m_printed;

    QComboBox* m_recordings;
    QBoxLayout* m_header;
    ChartView* m_histogram;
    FramePartsView* m_parts;
    TimelineLegend* m_legend;
    TimelineView* m_timeline;
    QWidget* m_slowestFrame = nullptr;
    TextTableView* m_kernels;
    QPlainTextEdit* m_output;
    QTabWidget* m_tables;
    ProgramFindingsPanel* m_findings;
    QSplitter* m_rows;
};

} // namespace jetdyno
