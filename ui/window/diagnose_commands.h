#pragma once

#include "ui/findings/findings_panel.h"

#include <QObject>

namespace jetdyno {

class MainWindow;
struct WindowActions;

/// Diagnose, a finding's Try It, and the guided cases.
class DiagnoseCommands : public QObject {
    Q_OBJECT

public:
    DiagnoseCommands(MainWindow& window, const Catalogue& catalogue, WindowActions& actions);

    void enableActions();

private:
    void diagnose();
    void tryFix(const FixToTry& fix);
    void measureCase(const GuidedCase& guided);
    Figure shownFigure() const;

    MainWindow& m_window;
    const Catalogue& m_catalogue;
    WindowActions& m_actions;
};

} // namespace jetdyno
