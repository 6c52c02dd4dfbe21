#pragma once

#include "core/session/session_folder.h"

namespace jetdyno {

class MainWindow;
struct WindowActions;

/// Sets the controls and the images back to what a trial or a plan had.
class Restorer {
public:
    Restorer(MainWindow& window, WindowActions& actions) : m_window(window), m_actions(actions) {}

    /// For a session that has just been opened.
    void showLatest();
    void restore(const std::vector<int>& rows);
    /// Also measures what is left of it. Its session must be open.
    void continuePlan(Plan plan);

private:
    MainWindow& m_window;
    WindowActions& m_actions;
};

} // namespace jetdyno
