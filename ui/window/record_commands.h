#pragma once

#include "core/trial/recording.h"

#include <QObject>

namespace jetdyno {

class FileDialogs;
class Preferences;
class ResultsView;
class WindowModel;
struct WindowActions;

/// Records a program, compares recordings, and opens the one that is shipped.
class RecordCommands : public QObject {
    Q_OBJECT

public:
    RecordCommands(WindowModel& model, ResultsView& results, WindowActions& actions, FileDialogs& dialogs,
                   Preferences& preferences);

    /// In the settings' power profile. Throws InputError.
    void record(const Program& program, std::optional<double> durationMs);
    void enableActions();

signals:
    void openRequested(const QStringList& paths);

private:
    void askForProgram(const Program& initial);
    void compareWithPrevious();
    void compareWithSession();
    void openSample();

    WindowModel& m_model;
    ResultsView& m_results;
    WindowActions& m_actions;
    FileDialogs& m_dialogs;
    Preferences& m_preferences;
};

} // namespace jetdyno
