#pragma once

#include "app/window/window_options.h"

namespace jetdyno {

/// Does what the command line asked for, a step each time the window falls idle.
class Script : public QObject {
public:
    Script(MainWindow& window, const WindowOptions& options);

private:
    enum class Step { Starting, Running, Done };

    void advance();
    /// Returns whether a run has started.
    bool begin();
    void saveResults();
    void takeScreenshotAndExit();

    MainWindow& m_window;
    const WindowOptions& m_options;
    Step m_step = Step::Starting;
    std::size_t m_trialsBefore = 0;
    bool m_anyTrialFailed = false;
};

} // namespace jetdyno
