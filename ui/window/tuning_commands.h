#pragma once

#include "ui/trials/compare_dialog.h"

#include <QObject>

namespace jetdyno {

class KernelCommands;
class ReplayCommands;
class ResultsView;
class WindowModel;
class Exporter;
class FileDialogs;
struct WindowActions;

/// Gives the commands for tuning and comparing their effect.
class TuningCommands : public QObject {
    Q_OBJECT

public:
    TuningCommands(WindowModel& model, ResultsView& results, KernelCommands& kernels, ReplayCommands& replays,
                   WindowActions& actions, FileDialogs& dialogs, Exporter& exporter);

    void enableActions();

private:
    /// Throws InputError.
    Sweep usualSweep() const;
    void askForSweep();
    void start(const Sweep& sweep);
    void compareSelected();
    void compareWithSession();
    void showComparison(CompareDialog::Party baseline, CompareDialog::Party candidate);

    WindowModel& m_model;
    ResultsView& m_results;
    KernelCommands& m_kernels;
    ReplayCommands& m_replays;
    WindowActions& m_actions;
    FileDialogs& m_dialogs;
    Exporter& m_exporter;
};

} // namespace jetdyno
