#pragma once

#include "core/trial/recording.h"
#include "core/workload/settings.h"

#include <QSettings>
#include <QStringList>

namespace jetdyno {

/// What the window remembers from one start to the next. A value that is missing or makes no sense is the default.
/// What needs authorisation is not remembered, so that a password is asked for only after a choice.
class Preferences {
public:
    RunSettings runSettings() const;
    void remember(const RunSettings& settings, const Machine& machine);

    /// What was last recorded, and for how long at the most.
    Program program() const;
    std::optional<double> recordingMs() const;
    void remember(const Program& program, std::optional<double> recordingMs);

    /// Newest first. An entry is one session, one folder, or a set of images.
    QList<QStringList> recent() const;
    void addRecent(const QStringList& paths);

    /// For values that need no translation: geometry, theme, the chart's options.
    QSettings& store() { return m_settings; }

private:
    QSettings m_settings{QSettings::IniFormat, QSettings::UserScope, "jetdyno", "jetdyno"};
};

} // namespace jetdyno
