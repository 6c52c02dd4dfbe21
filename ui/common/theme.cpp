#include "ui/common/theme.h"

#include "ui/common/colours.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingReply>
#include <QDBusVariant>

namespace jetdyno {
namespace {

constexpr const char* portalService = "org.freedesktop.portal.Desktop";
constexpr const char* portalPath = "/org/freedesktop/portal/desktop";
constexpr const char* portalSettings = "org.freedesktop.portal.Settings";
constexpr const char* appearanceGroup = "org.freedesktop.appearance";
constexpr const char* schemeKey = "color-scheme";
constexpr unsigned prefersDark = 1;

} // namespace

Theme::Theme(QObject* parent) : QObject(parent)
{
    // Read once, before our own palette hides the desktop's.
    static const bool qtSawDark = Colours(QApplication::palette()).isDark;
    m_desktopIsDark = qtSawDark || qEnvironmentVariable("GTK_THEME").contains("dark", Qt::CaseInsensitive);
    QApplication::setStyle("Fusion");
    choose(m_choice);
    // Without an address, connecting would try to start a bus.
    if (qEnvironmentVariableIsSet("DBUS_SESSION_BUS_ADDRESS"))
        askDesktop();
}

void Theme::choose(ThemeChoice choice)
{
    m_choice = choice;
    const bool isDark = choice == ThemeChoice::Desktop ? m_desktopIsDark : choice == ThemeChoice::Dark;
    QApplication::setPalette(isDark ? darkPalette() : lightPalette());
}

void Theme::askDesktop()
{
    // The slot is matched by its types' names, and Qt registers this one only when a message first needs it.
    qRegisterMetaType<QDBusVariant>();
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(portalService, portalPath, portalSettings, "SettingChanged", this,
                SLOT(onDesktopSetting(QString, QString, QDBusVariant)));
    QDBusMessage question = QDBusMessage::createMethodCall(portalService, portalPath, portalSettings, "Read");
    question << QString(appearanceGroup) << QString(schemeKey);
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(question), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        if (const QDBusPendingReply<QDBusVariant> reply = *watcher; reply.isValid())
            onDesktopSetting(appearanceGroup, schemeKey, reply.value());
        watcher->deleteLater();
    });
}

void Theme::onDesktopSetting(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group != appearanceGroup || key != schemeKey)
        return;
    // Read wraps the value in a second variant; the signal does not.
    QVariant scheme = value.variant();
    if (scheme.userType() == qMetaTypeId<QDBusVariant>())
        scheme = scheme.value<QDBusVariant>().variant();
    m_desktopIsDark = scheme.toUInt() == prefersDark;
    choose(m_choice);
}

} // namespace jetdyno
