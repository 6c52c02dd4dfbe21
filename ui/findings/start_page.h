#pragma once

#include <QScrollArea>

class QAction;
class QBoxLayout;

namespace jetdyno {

struct GuidedCase;

/// What stands in for the charts until there is something to chart: recording a program, and the guided cases.
class StartPage : public QScrollArea {
    Q_OBJECT

public:
    explicit StartPage(QWidget* parent = nullptr);

    /// The case's buttons trigger the actions, and are enabled when those are.
    void addCase(const GuidedCase& guided, QAction* measure, QAction* showRecording);
    void addProgram(QAction* record, QAction* showSample);

private:
    QBoxLayout* m_program;
    QBoxLayout* m_cases;
};

} // namespace jetdyno
