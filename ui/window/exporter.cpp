#include "ui/window/exporter.h"

#include "core/image/image_file.h"
#include "core/image/image_loading.h"
#include "core/own/kernel_files.h"
#include "core/project/cuda_project.h"
#include "core/report/benchmark_json.h"
#include "core/report/csv.h"
#include "core/session/overwrite_guard.h"
#include "core/session/t4.h"
#include "core/support/files.h"
#include "ui/common/qt_text.h"
#include "ui/plots/chart_export.h"
#include "ui/plots/charts_panel.h"
#include "ui/preview/preview_panel.h"
#include "ui/trials/open_session.h"
#include "ui/trials/trial_table.h"
#include "ui/window/file_dialogs.h"
#include "ui/window/report_dialog.h"
#include "ui/window/results_view.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

namespace jetdyno {

Exporter::Exporter(FileDialogs& dialogs, OpenSession& session, ResultsView& results, QObject* parent)
    : QObject(parent), m_dialogs(dialogs), m_session(session), m_results(results)
{
}

/// May run on any thread; its outcome is told on the window's.
void Exporter::write(const QString& path, const std::function<void()>& writer)
{
    if (path.isEmpty())
        return;
    try {
        requireReplaceable(path.toStdString());
        writer();
        m_background.tell([this, path] { emit saved(path); });
    } catch (const std::exception& error) {
        m_background.tell([this, problem = std::string(error.what())] { emit failed(problem); });
    }
}

void Exporter::saveChart(ChartKind kind)
{
    const std::vector<NumberedTrial> shown = showsStudy(kind) ? m_results.study() : m_results.shownTrials();
    if (shown.empty())
        return emit failed("there is no chart to export yet; press Run first");
    const Trial& last = *shown.back().trial;
    const bool isOneJob = std::all_of(shown.begin(), shown.end(),
                                      [&](const NumberedTrial& entry) { return entry.trial->isRivalOf(last); });
    const std::string work = last.config.isRecorded() ? last.config.workload
                             : isOneJob               ? describeWorkload(last.config) + " of " + describe(last.inputs)
                             : showsStudy(kind)       ? last.config.workload
                                                      : "Several jobs";
    const Machine& machine = *m_session.machine();
    const Chart chart = m_results.charts().view(kind).build();
    if (chart.isEmpty())
        return emit failed("that chart has nothing to show yet");
    saveChart(
        chart,
        toQt(last.config.isRecorded() ? work : work + " on " + (machine.gpu ? machine.gpu->limits.name : machine.cpu)),
        toQt(nameOf(kind)));
}

void Exporter::saveChart(const Chart& chart, const QString& title, const QString& suggestedStem)
{
    const QString path = m_dialogs.askWhereToSave(tr("Export Chart"), suggestedStem, {"png", "svg", "pdf"});
    write(path, [&] { exportChart(chart, title, path); });
}

void Exporter::saveTrialsCsv()
{
    const QString path = m_dialogs.askWhereToSave(tr("Export Trials"), "trials", {"csv"});
    write(path, [&] {
        writeFile(path.toStdString(), trialsCsv(*m_session.machine(), numberFromOne(listOf(m_session.trials()))));
    });
}

void Exporter::saveComparisonCsv(const std::string& csv)
{
    const QString path = m_dialogs.askWhereToSave(tr("Export Comparison"), "comparison", {"csv"});
    write(path, [&] { writeFile(path.toStdString(), csv); });
}

void Exporter::saveSamplesCsv()
{
    const QString path = m_dialogs.askWhereToSave(tr("Export Samples"), "samples", {"csv"});
    write(path, [&] { writeFile(path.toStdString(), samplesCsv(numberFromOne(listOf(m_session.trials())))); });
}

void Exporter::saveT4()
{
    const QString path = m_dialogs.askWhereToSave(tr("Export T4 Results"), "results_T4", {"json"});
    write(path, [&] { writeFile(path.toStdString(), toT4(*m_session.machine(), listOf(m_session.trials()))); });
}

void Exporter::saveBenchmarkJson()
{
    const QString path = m_dialogs.askWhereToSave(tr("Export as Google Benchmark"), "benchmarks", {"json"});
    write(path,
          [&] { writeFile(path.toStdString(), toBenchmarkJson(*m_session.machine(), listOf(m_session.trials()))); });
}

void Exporter::saveOutput(Processor processor)
{
    const SharedImage image = m_results.previews().outputs().sides.at(processor).image;
    const QStringList types =
        image->format().pixel.depth > Depth::U16 ? QStringList{"tiff"} : QStringList{"png", "tiff"};
    const QString path =
        m_dialogs.askWhereToSave(tr("Export Output Image"), toQt(nameOf(processor) + "-output"), types);
    // Encoding a large image takes seconds.
    m_background.start([this, path, image] { write(path, [&] { writeImage(path.toStdString(), image->view()); }); });
}

void Exporter::saveProject(const Catalogue& catalogue)
{
    try {
        Trial trial = trialToExport(m_results.shownTrialList());
        attachKernel(trial.config.own);
        const QString path = m_dialogs.askForNewFolder(tr("Export %1").arg(toQt(describe(trial.config))),
                                                       QFileInfo(toQt(trial.config.workload)).baseName() + "-project");
        // It loads the images, and computes their reference.
        m_background.start([this, path, trial, machine = m_session.machine().value_or(Machine{}), &catalogue] {
            write(path, [&] {
                writeCudaProject(path.toStdString(), trial, loadImages(trial.inputs.source), machine, catalogue);
            });
        });
    } catch (const InputError& error) {
        emit failed(error.what());
    }
}

void Exporter::askForReport(const Catalogue& catalogue)
{
    const TrialList shown = m_results.shownTrialList();
    auto* dialog = new ReportDialog(!shown.empty() && shown.back()->config.own.isSet(), m_results.window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog, &catalogue] {
        report({dialog->included(), m_results.table().shownRows()}, dialog->wantsClipboard(), catalogue);
    });
    dialog->open();
}

void Exporter::report(const ReportOptions& options, bool toClipboard, const Catalogue& catalogue)
{
    Session session{m_session.machine().value_or(Machine{}), m_session.trials(), {}, m_session.pending()};
    try {
        if (m_session.trials().back().tune && !m_session.hasUnsavedTrials() &&
            !m_session.trials().back().config.isRecorded())
            session.ended = readSession(m_session.path().toStdString(), SessionPart::Plans).ended;
        if (toClipboard) {
            QGuiApplication::clipboard()->setText(
                toQt(publish(std::move(session), ReportType::Markdown, options, catalogue)));
            return emit copied();
        }
    } catch (const InputError& error) {
        return emit failed(error.what());
    }
    const QString path = m_dialogs.askWhereToSave(tr("Save Report"), "report", {"html", "md"});
    // It may load the images.
    m_background.start([this, path, copy = std::move(session), options, &catalogue] {
        write(path, [&] {
            writeFile(path.toStdString(), publish(copy, reportTypeOf(path.toStdString()), options, catalogue));
        });
    });
}

void Exporter::saveSession()
{
    const QString path = m_dialogs.askWhereToSave(tr("Save Session As"), "session", {"jetdyno"});
    write(path, [&] { m_session.saveAs(path); });
}

} // namespace jetdyno
