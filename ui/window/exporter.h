#pragma once

#include "core/publish/publishing.h"
#include "core/report/chart.h"
#include "core/workload/workload.h"
#include "ui/common/background_work.h"

#include <QObject>

namespace jetdyno {

class FileDialogs;
class OpenSession;
class ResultsView;

/// Asks where, and writes charts, tables, output images and sessions there.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(FileDialogs& dialogs, OpenSession& session, ResultsView& results, QObject* parent = nullptr);

    void saveChart(ChartKind kind);
    void saveChart(const Chart& chart, const QString& title, const QString& suggestedStem);
    void saveT4();
    void saveBenchmarkJson();
    void saveTrialsCsv();
    void saveSamplesCsv();
    void saveComparisonCsv(const std::string& csv);
    void saveOutput(Processor processor);
    void saveSession();
    /// The catalogue must outlive the exporter.
    void saveProject(const Catalogue& catalogue);
    void askForReport(const Catalogue& catalogue);

signals:
    void saved(const QString& path);
    void copied();
    void failed(const std::string& problem);

private:
    void report(const ReportOptions& options, bool toClipboard, const Catalogue& catalogue);
    void write(const QString& path, const std::function<void()>& writer);

    FileDialogs& m_dialogs;
    OpenSession& m_session;
    ResultsView& m_results;
    BackgroundWork m_background;
};

} // namespace jetdyno
