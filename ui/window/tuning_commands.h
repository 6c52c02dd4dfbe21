#pragma once

#include "core/tune/sweep.h"
#include "ui/trials/compare_dialog.h"

#include <QObject>

namespace jetdyno {

class MainWindow;
class Exporter;
class FileDialogs;
struct WindowActions;

/// Gives the commands for tuning and comparing their effect.
class TuningCommands : public QObject {
    Q_OBJECT

public:
    TuningCommands(MainWindow& window, const Catalogue& catalogue, WindowActions& actions, FileDialogs& dialogs,
                   Exporter& exporter);

    void enableActions();

private:
    /// Throws InputError.
    Sweep usualSweep() const;
    void askForSweep();
    void start(const Sweep& sweep);
    void compareSelected();
    void compareWithSession();
    void showComparison(CompareDialog::Party baseline, CompareDialog::Party candidate);

    MainWindow& m_window;
    const Catalogue& m_catalogue;
    WindowActions& m_actions;
    FileDialogs& m_dialogs;
    Exporter& m_exporter;
};

} // namespace jetdyno
