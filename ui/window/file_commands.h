#pragma once

#include <QObject>

namespace jetdyno {

class FileDialogs;
class MainWindow;
class Preferences;
class Restorer;
struct WindowActions;

/// Opens images, kernels and sessions: from the File menu, the recent ones, and what is dropped on the window.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(MainWindow& window, WindowActions& actions, FileDialogs& dialogs, Preferences& preferences,
                 Restorer& restorer);

    /// One session, or a .cu file, images and folders.
    void openPaths(const QStringList& paths);
    /// Returns whether it could, and otherwise has said why not.
    bool openSession(const QString& path, bool mayBeNew = false);
    /// Opens a session that had to wait for a run to end, and returns whether there was one.
    bool openWaitingSession();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void askForScene();
    void fillRecentMenu();

    MainWindow& m_window;
    WindowActions& m_actions;
    Preferences& m_preferences;
    Restorer& m_restorer;
    QString m_waitingSession;
};

} // namespace jetdyno
