#include "ui/common/availability.h"

#include "ui/common/qt_text.h"

#include <QAction>
#include <QVariant>

namespace jetdyno {
namespace {

template <class Control>
void applyReason(Control* control, const QString& reason)
{
    constexpr const char* ownTips = "ownTips";
    QStringList tips = control->property(ownTips).toStringList();
    if (tips.isEmpty())
        tips = QStringList{control->toolTip(), control->statusTip()};
    control->setProperty(ownTips, reason.isEmpty() ? QVariant() : tips);
    control->setToolTip(reason.isEmpty() ? tips[0] : plainTooltip(reason));
    control->setStatusTip(reason.isEmpty() ? tips[1] : reason);
    control->setEnabled(reason.isEmpty());
}

} // namespace

void setWhyDisabled(QAction* action, const QString& reason)
{
    applyReason(action, reason);
}

void setWhyDisabled(QWidget* widget, const QString& reason)
{
    applyReason(widget, reason);
}

QString whileRunning()
{
    return QObject::tr("Wait for what is running, or press Stop");
}

QString beforeAnyTrial()
{
    return QObject::tr("Nothing has been measured yet; press Run");
}

QString beforeAnyRecording()
{
    return QObject::tr("No program has been recorded yet");
}

} // namespace jetdyno
