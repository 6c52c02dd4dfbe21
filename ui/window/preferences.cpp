#include "ui/window/preferences.h"

#include "ui/common/qt_text.h"

namespace jetdyno {
namespace {

constexpr qsizetype mostRecentEntries = 8;

QStringList toQtList(const std::vector<std::string>& texts)
{
    QStringList list;
    for (const std::string& text : texts)
        list << toQt(text);
    return list;
}

} // namespace

Selection Preferences::selection() const
{
    const auto text = [&](const char* key) { return m_settings.value(key).toString().toStdString(); };
    const auto list = [&](const char* key) { return m_settings.value(key).toStringList(); };
    try {
        Selection selection;
        selection.workload = text("run/workload");
        for (const QString& setting : list("run/parameters"))
            selection.parameters[setting.section('=', 0, 0).toStdString()] = setting.section('=', 1).toStdString();
        for (const QString& name : list("run/processors"))
            selection.processors.push_back(parseName<Processor>(name.toStdString()));
        for (const QString& name : list("run/variants"))
            selection.variants.push_back(name.toStdString());
        for (const QString& name : list("run/memory"))
            selection.memoryModes.push_back(parseName<MemoryMode>(name.toStdString()));
        if (const int threads = m_settings.value("run/threads").toInt(); threads > 0)
            selection.threads = threads;
        if (m_settings.contains("run/block"))
            selection.block = parseDim2(text("run/block"), "block");
        if (m_settings.contains("run/grid"))
            selection.grid = parseGrid(text("run/grid"));
        selection.cores = m_settings.value("run/cores", "all").toString().toStdString();
        selection.streams = m_settings.value("run/streams", selection.streams).toInt();
        selection.hints = m_settings.value("run/hints", selection.hints).toBool();
        selection.allocatePerFrame = m_settings.value("run/allocate_per_frame").toBool();
        return selection;
    } catch (const InputError&) {
        return {};
    }
}

Sampling Preferences::sampling() const
{
    Sampling sampling;
    if (const int samples = m_settings.value("run/samples").toInt(); samples > 0)
        sampling.samples = samples;
    sampling.timeLimitMs = m_settings.value("run/time_limit_ms", sampling.timeLimitMs).toDouble();
    sampling.flushL2 = m_settings.value("run/flush_l2", sampling.flushL2).toBool();
    sampling.quiet = m_settings.value("run/quiet", sampling.quiet).toBool();
    if (const double fps = m_settings.value("run/fps").toDouble(); fps > 0)
        sampling.fps = fps;
    if (const double durationMs = m_settings.value("run/duration_ms").toDouble(); durationMs > 0)
        sampling.durationMs = durationMs;
    sampling.energy = m_settings.value("run/energy").toBool();
    return sampling;
}

void Preferences::remember(const Selection& selection, const Sampling& sampling, const Machine& machine)
{
    // The settings of a user's kernel mean nothing to the workload that the next start shows.
    if (selection.own.isSet())
        return;
    m_settings.beginGroup("run");
    m_settings.setValue("workload", toQt(selection.workload));
    m_settings.setValue("parameters", toQt(describeParameters(selection.parameters)).split(' ', Qt::SkipEmptyParts));
    m_settings.setValue("variants", toQtList(selection.variants));
    // What the machine dictated is no choice of the user's: a driver may yet be installed.
    if (machine.gpu)
        m_settings.setValue("processors", toQtList(namesOf(selection.processors)));
    m_settings.setValue("threads", selection.threads.value_or(0));
    m_settings.setValue("cores", toQt(selection.cores));
    m_settings.setValue("memory", toQtList(namesOf(selection.memoryModes)));
    m_settings.setValue("block", toQt(toText(selection.block.value_or(Dim2{}))));
    m_settings.setValue("grid", toQt(gridText(selection.grid)));
    m_settings.setValue("streams", selection.streams);
    m_settings.setValue("hints", selection.hints);
    m_settings.setValue("allocate_per_frame", selection.allocatePerFrame);
    m_settings.setValue("samples", sampling.samples.value_or(0));
    m_settings.setValue("time_limit_ms", sampling.timeLimitMs);
    m_settings.setValue("flush_l2", sampling.flushL2);
    // An unbroken run is never quiet, whatever the user chose.
    if (!sampling.isUnbroken())
        m_settings.setValue("quiet", sampling.quiet);
    m_settings.setValue("fps", sampling.fps.value_or(0));
    m_settings.setValue("duration_ms", sampling.durationMs.value_or(0));
    m_settings.setValue("energy", sampling.energy);
    m_settings.endGroup();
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
