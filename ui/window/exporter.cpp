#include "ui/window/exporter.h"

#include "core/charts/frame_chart.h"
#include "core/commands/inputs.h"
#include "core/export/csv.h"
#include "core/export/cuda_project.h"
#include "core/support/files.h"
#include "ui/common/qt_text.h"
#include "ui/images/image_panel.h"
#include "ui/model/window_model.h"
#include "ui/plots/charts_panel.h"
#include "ui/preview/preview_panel.h"
#include "ui/program/program_page.h"
#include "ui/trials/trial_table.h"
#include "ui/window/file_dialogs.h"
#include "ui/window/report_dialog.h"
#include "ui/window/results_view.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

namespace jetdyno {

namespace {

struct Warnings : CommandObserver {
    void warned(const std::string& message) override { all.push_back(message); }
    std::vector<std::string> all;
};

} // namespace

Exporter::Exporter(FileDialogs& dialogs, WindowModel& model, ResultsView& results, const ImagePanel& images,
                   QObject* parent)
    : QObject(parent), m_dialogs(dialogs), m_model(model), m_images(images), m_results(results)
{
}

ExportFiles Exporter::only(std::string ExportFiles::*file, const QString& path) const
{
    ExportFiles files;
    files.*file = path.toStdString();
    files.included = m_included;
    // The dialog has asked before it gave the name of a file that exists.
    files.force = file != &ExportFiles::project;
    return files;
}

void Exporter::setIncluded(Private part, bool isIncluded)
{
    if (isIncluded)
        m_included.insert(part);
    else
        m_included.erase(part);
}

bool Exporter::mayWrite(const ExportFiles& files, const QString& path)
{
    std::vector<std::string> inputs = filesRead(m_images.images().source, m_model.settings.selection());
    for (std::string& file : filesRead(m_model.session.trials()))
        inputs.push_back(std::move(file));
    for (const SharedRecording& recording : m_model.session.recordings()) {
        for (const std::string& word : recording->program.command)
            inputs.push_back(recording->program.folder / std::filesystem::path(word));
    }
    return !path.isEmpty() && m_model.attempt([&] { requireSafeToWrite(files, inputs); });
}

void Exporter::exportInBackground(const ExportFiles& files, const QString& path, const TrialList& trials,
                                  ExportContent content)
{
    if (!mayWrite(files, path))
        return;
    std::vector<Trial> copies;
    for (const Trial* trial : trials)
        copies.push_back(*trial);
    content.machine = m_model.session.machine().value_or(Machine{});
    m_background.start([this, files, path, kept = std::move(copies), content]() mutable {
        content.trials = listOf(kept);
        Warnings warnings;
        write(path, [&] { exportResults(files, content, m_model.catalogue, warnings); });
        if (!warnings.all.empty())
            m_background.tell([this, text = join(warnings.all, "; ")] { m_model.report(text); });
    });
}

void Exporter::write(const QString& path, const std::function<void()>& writer)
{
    try {
        writer();
        m_background.tell([this, path] { emit saved(path); });
    } catch (const std::exception& error) {
        m_background.tell([this, problem = messageOf(error)] { m_model.report(problem); });
    }
}

void Exporter::saveChart(ChartKind kind)
{
    const std::vector<NumberedTrial> shown = showsStudy(kind) ? m_results.study() : m_results.shownTrials();
    if (shown.empty())
        return m_model.report("there is no chart to export yet; press Run first");
    const Trial& last = *shown.back().trial;
    const bool isOneJob = allOf(shown, [&](const NumberedTrial& entry) { return entry.trial->hasSameWorkAs(last); });
    const std::string work = isOneJob ? describeWork(last) : showsStudy(kind) ? last.config.workload : "Several jobs";
    const Machine& machine = *m_model.session.machine();
    const Chart chart = m_results.charts().view(kind).build();
    if (chart.isEmpty())
        return m_model.report("that chart has nothing to show yet");
    saveChart(chart,
              toQt(!last.hasInputs() ? work : work + " on " + (machine.gpu ? machine.gpu->limits.name : machine.cpu)),
              toQt(nameOf(kind)));
}

void Exporter::saveChart(const Chart& chart, const QString& title, const QString& suggestedStem)
{
    const QString path = m_dialogs.askWhereToSave(tr("Export Chart"), suggestedStem, {"png", "svg", "pdf"});
    if (mayWrite(only(&ExportFiles::chart, path), path))
        write(path, [&] { exportChart(chart, title, path); });
}

void Exporter::saveOutput(Processor processor)
{
    const SharedImage image = m_results.previews().outputs().sides.at(processor).image;
    const QStringList types =
        image->format().pixel.depth > Depth::U16 ? QStringList{"tiff"} : QStringList{"png", "tiff"};
    const QString path =
        m_dialogs.askWhereToSave(tr("Export Output Image"), toQt(nameOf(processor) + "-output"), types);
    exportInBackground(only(&ExportFiles::output, path), path, {}, {{}, {}, {}, {image}});
}

void Exporter::saveTable(std::string ExportFiles::*file, const QString& title, const QString& suggestedStem,
                         const QString& type)
{
    const QString path = m_dialogs.askWhereToSave(title, suggestedStem, {type});
    const OpenSession& session = m_model.session;
    CommandObserver unheard;
    if (mayWrite(only(file, path), path))
        write(path, [&] {
            exportResults(only(file, path), {session.machine().value(), listOf(session.trials())}, m_model.catalogue,
                          unheard);
        });
}

void Exporter::saveRecording(std::string ExportFiles::*file, const QString& title, const QString& suggestedStem,
                             const QString& type)
{
    ExportContent content;
    content.recordings = {m_results.program().shown()->recording};
    const QString path = m_dialogs.askWhereToSave(title, suggestedStem, {type});
    exportInBackground(only(file, path), path, {}, content);
}

void Exporter::saveFrameChart()
{
    const SharedProfile shown = m_results.program().shown();
    if (!shown->profile.repeats())
        return m_model.report("nothing in this recording repeats, so it has no frames to chart");
    saveChart(frameHistogram(shown->profile), tr("Frames of %1").arg(toQt(shown->recording->program.name())), "frames");
}

void Exporter::saveComparisonCsv(const SessionComparison& comparison)
{
    const QString path = m_dialogs.askWhereToSave(tr("Export Comparison"), "comparison", {"csv"});
    if (mayWrite(only(&ExportFiles::comparisonCsv, path), path))
        write(path, [&] { writeFile(path.toStdString(), comparisonCsv(comparison, m_included)); });
}

void Exporter::saveProject()
{
    m_model.attempt([&] {
        const Trial trial = trialToExport(m_results.shownTrialList());
        const QString path = m_dialogs.askForNewFolder(tr("Export %1").arg(toQt(describe(trial.config))),
                                                       QFileInfo(toQt(trial.config.workload)).baseName() + "-project");
        exportInBackground(only(&ExportFiles::project, path), path, {&trial}, {});
    });
}

void Exporter::askForReport()
{
    const TrialList shown = m_results.shownTrialList();
    const bool isReplayed = !shown.empty() && shown.back()->config.isReplayed();
    auto* dialog = new ReportDialog(!shown.empty() && !shown.back()->config.source.path.empty() && !isReplayed,
                                    isReplayed || !m_model.session.profiles().empty(), m_results.window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { report(dialog->included(), dialog->wantsClipboard()); });
    dialog->open();
}

void Exporter::report(const std::set<Private>& included, bool toClipboard)
{
    const OpenSession& session = m_model.session;
    const ExportContent content{session.machine().value_or(Machine{}),
                                listOf(session.trials()),
                                session.path().toStdString(),
                                {},
                                m_results.table().shownRows(),
                                session.recordings(),
                                session.proofs()};
    if (!toClipboard) {
        const QString path = m_dialogs.askWhereToSave(tr("Save Report"), "report", {"html", "md"});
        ExportFiles files = only(&ExportFiles::report, path);
        files.included = included;
        return exportInBackground(files, path, content.trials, content);
    }
    m_model.attempt([&] {
        QGuiApplication::clipboard()->setText(
            toQt(reportOf(content, ReportType::Markdown, included, m_model.catalogue)));
        emit copied();
    });
}

void Exporter::saveSession()
{
    const QString path = m_dialogs.askWhereToSave(tr("Save Session As"), "session", {"jetdyno"});
    if (!mayWrite(only(&ExportFiles::session, path), path))
        return;
    write(path, [&] {
        requireReplaceable(path.toStdString());
        m_model.session.saveAs(path);
    });
}

} // namespace jetdyno
