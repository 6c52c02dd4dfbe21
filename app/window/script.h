#pragma once

#include "app/window/window_options.h"

namespace jetdyno {

/// Does what the command line asked for, a step each time the window falls idle.
class Script : public QObject {
public:
    Script(MainWindow& window, const WindowOptions& options);

private:
    enum class Step { Starting, Recording, Running, Done };

    void advance();
    /// After SIGINT, SIGTERM or SIGHUP, ends the run with what it has, saves that, and quits.
    void obeyStopSignal();
    /// Returns whether a run has started.
    bool begin();
    /// Once the program has been recorded. Returns whether a run has started.
    bool beginReplay();
    void pressButton();
    void saveResults();
    void takeScreenshotAndExit();

    MainWindow& m_window;
    WindowModel& m_model;
    const WindowActions& m_actions;
    ResultsView& m_results;
    const WindowOptions& m_options;
    Step m_step = Step::Starting;
    std::size_t m_trialsBefore = 0;
    bool m_anyTrialFailed = false;
};

} // namespace jetdyno
