#pragma once

#include "core/recording/recorded_launch.h"

#include <set>

class QWidget;

namespace jetdyno {

class WindowModel;

/// A session may come from anyone, so no command in it runs until the user has seen it and agreed.
class RerunConsent {
public:
    RerunConsent(WindowModel& model, QWidget& window) : m_model(model), m_window(window) {}

    /// Asks, unless the user has agreed to that command and build before. Throws InputError if it cannot run here.
    bool ask(const Recording& recording);
    /// Any source but a recorded launch may run.
    bool ask(SourceVersion source);
    /// For a command that the user has just typed, together with what to do with it.
    void grant(const Recording& recording);

private:
    bool askUnlessAgreed(const Recording& recording);

    WindowModel& m_model;
    QWidget& m_window;
    std::set<std::string> m_agreed;
};

} // namespace jetdyno
