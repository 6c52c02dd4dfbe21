#include "ui/window/preferences.h"

#include "core/support/json_support.h"
#include "ui/common/qt_text.h"

namespace jetdyno {
namespace {

constexpr qsizetype mostRecentEntries = 8;

bool isStored(const Setting& setting)
{
    return setting.isRemembered && (setting.inSelection || setting.inSampling);
}

} // namespace

RunSettings Preferences::runSettings() const
{
    RunSettings settings;
    for (const Setting& setting : settingsTable()) {
        if (!isStored(setting))
            continue;
        const SettingValue value = setting.of(settings);
        try {
            for (const QString& word : m_settings.value("run/" + toQt(setting.key)).toStringList()) {
                // A number that is unset by default is stored as 0 while it is unset.
                if (word != "0" || !value.toJson().is_null())
                    value.take(word.toStdString());
            }
        } catch (const InputError&) {
            value.assign(setting.of(RunSettings{}));
        }
    }
    return settings;
}

void Preferences::remember(const RunSettings& settings, const Machine& machine)
{
    for (const Setting& setting : settingsTable()) {
        // What the machine dictated is no choice of the user's: a driver may yet be installed.
        if (!isStored(setting) || (setting.key == "processors" && !machine.gpu))
            continue;
        const SettingValue value = setting.of(settings);
        m_settings.setValue("run/" + toQt(setting.key),
                            value.toJson().is_null() ? QStringList("0") : toQtList(value.words()));
    }
}

Program Preferences::program() const
{
    Program program{{}, m_settings.value("program/folder").toString().toStdString()};
    for (const QString& word : m_settings.value("program/command").toStringList())
        program.command.push_back(word.toStdString());
    for (const QString& variable : m_settings.value("program/environment").toStringList())
        program.environment[variable.section('=', 0, 0).toStdString()] = variable.section('=', 1).toStdString();
    return program;
}

std::optional<double> Preferences::recordingMs() const
{
    const double durationMs = m_settings.value("program/duration_ms").toDouble();
    return durationMs > 0 ? std::optional(durationMs) : std::nullopt;
}

void Preferences::remember(const Program& program, std::optional<double> recordingMs)
{
    QStringList variables;
    for (const auto& [name, value] : program.environment)
        variables << toQt(name) + "=" + toQt(value);
    m_settings.setValue("program/command", toQtList(program.command));
    m_settings.setValue("program/folder", toQt(program.folder));
    m_settings.setValue("program/environment", variables);
    m_settings.setValue("program/duration_ms", recordingMs.value_or(0));
}

QList<QStringList> Preferences::recent() const
{
    QList<QStringList> entries;
    for (qsizetype index = 0; index < mostRecentEntries; ++index) {
        if (const QStringList paths = m_settings.value(QString("recent/%1").arg(index)).toStringList();
            !paths.isEmpty())
            entries << paths;
    }
    return entries;
}

void Preferences::addRecent(const QStringList& paths)
{
    QList<QStringList> entries = recent();
    entries.removeAll(paths);
    entries.prepend(paths);
    for (qsizetype index = 0; index < std::min(entries.size(), mostRecentEntries); ++index)
        m_settings.setValue(QString("recent/%1").arg(index), entries[index]);
}

} // namespace jetdyno
