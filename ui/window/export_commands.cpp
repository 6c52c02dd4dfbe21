#include "ui/plots/charts_panel.h"
#include "ui/window/exporter.h"
#include "ui/window/results_view.h"
#include "ui/window/window_commands.h"

#include <QAction>

namespace jetdyno {

void connectExportCommands(const WindowActions& actions, ResultsView& results, Exporter& exporter)
{
    QObject::connect(actions.exportReport, &QAction::triggered, &exporter, &Exporter::askForReport);
    QObject::connect(actions.exportProject, &QAction::triggered, &exporter, &Exporter::saveProject);
    for (const auto& [kind, action] : actions.exportChart)
        QObject::connect(action, &QAction::triggered, &exporter,
                         [&exporter, chosen = kind] { exporter.saveChart(chosen); });
    for (const auto& [processor, action] : actions.exportOutput)
        QObject::connect(action, &QAction::triggered, &exporter,
                         [&exporter, chosen = processor] { exporter.saveOutput(chosen); });
    QObject::connect(&results.charts(), &ChartsPanel::exportRequested, &exporter,
                     [&actions](ChartKind kind) { actions.exportChart.at(kind)->trigger(); });
    const auto connectTable = [&](QAction* action, std::string ExportFiles::*file, const QString& title,
                                  const QString& stem, const QString& type) {
        QObject::connect(action, &QAction::triggered, &exporter,
                         [=, &exporter] { exporter.saveTable(file, title, stem, type); });
    };
    connectTable(actions.exportTrials, &ExportFiles::trialsCsv, Exporter::tr("Export Trials"), "trials", "csv");
    connectTable(actions.exportSamples, &ExportFiles::samplesCsv, Exporter::tr("Export Samples"), "samples", "csv");
    connectTable(actions.exportT4, &ExportFiles::t4, Exporter::tr("Export T4 Results"), "results_T4", "json");
    connectTable(actions.exportBenchmark, &ExportFiles::benchmarkJson, Exporter::tr("Export as Google Benchmark"),
                 "benchmarks", "json");
    const auto connectRecording = [&](QAction* action, std::string ExportFiles::*file, const QString& title,
                                      const QString& stem, const QString& type) {
        QObject::connect(action, &QAction::triggered, &exporter,
                         [=, &exporter] { exporter.saveRecording(file, title, stem, type); });
    };
    connectRecording(actions.exportKernels, &ExportFiles::kernelsCsv, Exporter::tr("Export Kernels"), "kernels", "csv");
    connectRecording(actions.exportCalls, &ExportFiles::callsCsv, Exporter::tr("Export Calls"), "calls", "csv");
    connectRecording(actions.exportTrace, &ExportFiles::trace, Exporter::tr("Export Chrome Trace"), "trace", "json");
    QObject::connect(actions.exportFrames, &QAction::triggered, &exporter, &Exporter::saveFrameChart);
    for (const auto& [part, action] : actions.exportIncludes)
        QObject::connect(action, &QAction::toggled, &exporter,
                         [&exporter, chosen = part](bool isOn) { exporter.setIncluded(chosen, isOn); });
    QObject::connect(actions.saveSession, &QAction::triggered, &exporter, &Exporter::saveSession);
}

} // namespace jetdyno
