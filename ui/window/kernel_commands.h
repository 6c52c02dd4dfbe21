#pragma once

#include "core/measure/trial.h"
#include "ui/editor/kernel_document.h"

namespace jetdyno {

class EditorPanel;
class FileDialogs;
class MainWindow;
struct RunUpdate;
struct WindowActions;

/// Keeps the editor, the side bar and the compiler in step with the user's .cu file.
class KernelCommands : public QObject {
    Q_OBJECT

public:
    KernelCommands(MainWindow& window, const Catalogue& catalogue, WindowActions& actions, FileDialogs& dialogs);

    /// Makes it the workload. Returns whether it could be read and bound, and otherwise has said why not.
    bool open(const std::string& path, const std::optional<Binding>& binding = std::nullopt);
    /// The file of a trial, as it is now. Unset if that cannot be had.
    std::optional<OwnKernel> reopen(OwnKernel own);
    /// Asks about edits that are not saved. Returns whether they may be left behind.
    bool mayClose();
    /// Saves, so that what is measured is what the editor shows. Throws InputError if that cannot run.
    void prepareToMeasure();

    bool isCompiling() const { return m_answered != m_asked; }
    void enableActions();

private:
    void connectEditor();
    void fork();
    void save();
    void rebind(const std::function<void(Binding&)>& change);
    void takeOutsideText();
    void documentChanged(bool isEdit);
    void showInSideBar();
    void showBinding();
    void compile(bool evenIfSame);
    void take(const RunUpdate& update);
    void showTitle();
    bool isChosen() const;

    MainWindow& m_window;
    const Catalogue& m_catalogue;
    WindowActions& m_actions;
    FileDialogs& m_dialogs;
    KernelDocument m_document;
    EditorPanel* m_panel;
    bool m_runsOnEdit = true;
    /// The numbers of the latest request to the compiler and of its latest answer, and the defines of that request.
    int m_asked = 0;
    int m_answered = 0;
    std::map<std::string, std::string> m_compiledDefines;
};

} // namespace jetdyno
