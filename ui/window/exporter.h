#pragma once

#include "core/charts/chart.h"
#include "core/commands/export.h"
#include "core/summary/session_comparison.h"
#include "ui/common/background_work.h"

namespace jetdyno {

class FileDialogs;
class ImagePanel;
class ResultsView;
class WindowModel;

/// Asks where, and writes charts, tables, output images and sessions there.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(FileDialogs& dialogs, WindowModel& model, ResultsView& results, const ImagePanel& images,
             QObject* parent = nullptr);

    void saveChart(ChartKind kind);
    void saveChart(const Chart& chart, const QString& title, const QString& suggestedStem);
    /// Asks for one of the files, and exports the session's trials to it.
    void saveTable(std::string ExportFiles::*file, const QString& title, const QString& suggestedStem,
                   const QString& type);
    /// Like saveTable(), for the recording that is shown.
    void saveRecording(std::string ExportFiles::*file, const QString& title, const QString& suggestedStem,
                       const QString& type);
    void saveFrameChart();
    void saveComparisonCsv(const SessionComparison& comparison);
    void saveOutput(Processor processor);
    void saveSession();

    void saveProject();
    void askForReport();
    /// Whether tables and projects have that private detail. A report asks for itself.
    void setIncluded(Private part, bool isIncluded);

signals:
    void saved(const QString& path);
    void copied();

private:
    ExportFiles only(std::string ExportFiles::*file, const QString& path) const;
    void report(const std::set<Private>& included, bool toClipboard);
    /// On another thread, since it may load or encode images. `trials` are copied first.
    void exportInBackground(const ExportFiles& files, const QString& path, const TrialList& trials,
                            ExportContent content);
    /// Returns false, having said why, if the file may not be written. An empty path is a dialog that was cancelled.
    bool mayWrite(const ExportFiles& files, const QString& path);
    /// May run on any thread; its outcome is told on the window's.
    void write(const QString& path, const std::function<void()>& writer);

    FileDialogs& m_dialogs;
    WindowModel& m_model;
    const ImagePanel& m_images;
    ResultsView& m_results;
    std::set<Private> m_included;
    BackgroundWork m_background;
};

} // namespace jetdyno
