#pragma once

#include <QString>

class QAction;
class QWidget;

namespace jetdyno {

/// The one way to disable something, so that it always says why: the reason takes the place of its tooltip and status
/// tip. An empty reason enables it, and restores its own tips.
void setWhyDisabled(QAction* action, const QString& reason);
void setWhyDisabled(QWidget* widget, const QString& reason);

inline QString reasonIf(bool holds, const QString& reason, const QString& otherwise = {})
{
    return holds ? reason : otherwise;
}

QString whileRunning();
QString beforeAnyTrial();
QString beforeAnyRecording();

} // namespace jetdyno
