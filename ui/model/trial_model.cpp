#include "ui/model/trial_model.h"

#include "core/summary/trial_text.h"
#include "core/support/units.h"
#include "ui/common/colours.h"
#include "ui/common/icons.h"
#include "ui/common/qt_text.h"

#include <QGuiApplication>

#include <limits>

namespace jetdyno {
namespace {

struct Cell {
    std::string text;
    /// Unset where the text itself is to be sorted.
    std::optional<double> value = std::nullopt;
};

Cell timedCell(const Trial& trial, int column)
{
    if (!trial.hasTimes())
        return {trial.failure && column == TrialModel::KernelTime ? "failed: " + trial.status() : "",
                std::numeric_limits<double>::max()};
    if (trial.knownMetrics().empty() && column != TrialModel::KernelTime)
        return {"", std::numeric_limits<double>::max()};
    const Distribution& total = trial.summary[Metric::Total];
    const auto medianOf = [&](Metric metric) {
        return Cell{formatDuration(trial.summary[metric].median), trial.summary[metric].median};
    };
    switch (column) {
    case TrialModel::KernelTime:
        return medianOf(Metric::Kernel);
    case TrialModel::TotalTime:
        return {describeMedian(total), total.median};
    case TrialModel::P95:
        return {formatDuration(total.p95), total.p95};
    case TrialModel::P99:
        return {formatDuration(total.p99), total.p99};
    case TrialModel::FrameTime:
        return medianOf(Metric::Frame);
    case TrialModel::Bandwidth:
        return {trial.config.isReplayed() ? "" : formatBandwidth(trial.bandwidth()), trial.bandwidth()};
    default:
        return {formatCount(total.count), total.count};
    }
}

std::string workOf(const Config& config)
{
    // A template's arguments would leave no room for the times. The tooltip has them.
    if (const auto kernel = config.parameters.find("kernel"); config.isReplayed() && kernel != config.parameters.end())
        return kernel->second.substr(0, kernel->second.find('<'));
    // A pipeline's many parameters would leave no room for the times. The tooltip has them.
    std::string text = config.workload;
    if (config.parameters.size() > 3)
        return text;
    for (const auto& [name, value] : config.parameters)
        text.append(" ")
            .append(config.parameters.size() > 1 && (parseNumber(value) || value == "auto") ? name + "=" : "")
            .append(value);
    return text;
}

std::string stateOf(const Trial& trial)
{
    if (trial.failure)
        return "failed";
    if (trial.stopReason == StopReason::Running || trial.stopReason == StopReason::Stopped ||
        trial.stopReason == StopReason::Dropped)
        return nameOf(trial.stopReason);
    if (trial.isFinalist() && trial.findings.empty())
        return "finalist";
    return trial.hasFinding(finding::noisyMachine)      ? "noisy"
           : trial.hasFinding(finding::throttledClocks) ? "throttled"
                                                        : "ok";
}

Cell cellOf(const Trial& trial, int row, int column)
{
    switch (column) {
    case TrialModel::Number:
        return {std::to_string(row + 1), row};
    case TrialModel::Work:
        return {workOf(trial.config)};
    case TrialModel::Setup:
        return {describeBriefly(trial.config)};
    case TrialModel::Status:
        return {stateOf(trial) + (describeResult(trial).empty() ? "" : "; " + describeResult(trial))};
    default:
        return timedCell(trial, column);
    }
}

} // namespace

std::vector<NumberedTrial> TrialModel::numbered(const std::vector<int>& rows) const
{
    std::vector<NumberedTrial> list;
    list.reserve(rows.size());
    for (const int row : rows)
        list.push_back({row + 1, &m_trials.at(row)});
    return list;
}

std::vector<int> TrialModel::lastRun() const
{
    std::vector<int> rows;
    for (int row = rowCount() - 1; row >= 0 && (rows.empty() || m_trials[row].ranWith(m_trials.back())); --row)
        rows.insert(rows.begin(), row);
    return rows;
}

std::vector<int> TrialModel::lastExperimentRows() const
{
    const std::optional<ExperimentMark> mark = m_trials.empty() ? std::nullopt : m_trials.back().experiment;
    if (!mark)
        return lastRun();
    std::vector<int> rows;
    for (const Trial* trial : trialsOfExperiment(listOf(m_trials), mark->id))
        rows.push_back(static_cast<int>(trial - m_trials.data()));
    return rows;
}

void TrialModel::replace(std::vector<Trial> trials)
{
    beginResetModel();
    m_trials = std::move(trials);
    m_runStart.reset();
    endResetModel();
}

void TrialModel::apply(const RunUpdate& update)
{
    for (const Trial& trial : update.started) {
        if (trial.indexInRun == 0)
            m_runStart = rowCount();
        if (!m_runStart)
            return;
        beginInsertRows({}, rowCount(), rowCount());
        m_trials.push_back(trial);
        endInsertRows();
    }
    // With no run in progress, the update is a late one from a run whose session has been closed.
    if (!m_runStart)
        return;
    for (const auto& [indexInRun, readings] : update.readings) {
        std::vector<Reading>& all = m_trials.at(*m_runStart + indexInRun).readings;
        all.insert(all.end(), readings.begin(), readings.end());
    }
    for (const auto& [indexInRun, samples] : update.samples) {
        Trial& trial = m_trials.at(*m_runStart + indexInRun);
        trial.samples.insert(trial.samples.end(), samples.begin(), samples.end());
        trial.summarise();
    }
    for (const Trial& trial : update.finished)
        m_trials.at(*m_runStart + trial.indexInRun) = trial;
    emit dataChanged(index(*m_runStart, 0), index(rowCount() - 1, ColumnCount - 1));
    if (update.ended)
        dropUnfinished();
}

void TrialModel::dropUnfinished()
{
    for (int row = rowCount() - 1; row >= *m_runStart; --row) {
        if (m_trials[row].stopReason != StopReason::Running)
            continue;
        beginRemoveRows({}, row, row);
        m_trials.erase(m_trials.begin() + row);
        endRemoveRows();
    }
    m_runStart.reset();
}

int TrialModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_trials.size());
}

int TrialModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant TrialModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Trial& trial = m_trials[index.row()];
    switch (role) {
    case Qt::DisplayRole:
    case sortRole: {
        const Cell cell = cellOf(trial, index.row(), index.column());
        return role == sortRole && cell.value ? QVariant(*cell.value) : QVariant(toQt(cell.text));
    }

    case Qt::ToolTipRole:
        return plainTooltip(toQt(describeConditions(trial)));
    case Qt::DecorationRole:
        return index.column() == Setup
                   ? QVariant(swatchIcon(Colours(QGuiApplication::palette()).of(trial.config.processor)))
                   : QVariant();
    case Qt::ForegroundRole:
        return index.column() >= KernelTime && trial.failure ? QVariant(Colours(QGuiApplication::palette()).error)
                                                             : QVariant();
    default:
        return {};
    }
}

QVariant TrialModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    static const std::array<std::pair<QString, QString>, ColumnCount> headings{
        {{tr("#"), tr("The trial's number in this session")},
         {tr("Work"), tr("The workload")},
         {tr("Trial"), tr("Processor, variant, and threads or memory mode and block")},
         {tr("Kernel"), tr("kernel_ms: the median time of the kernel alone")},
         {tr("Host to host"),
          tr("total_ms: the median time from inputs in host memory to output there, with its 95% interval")},
         {tr("p95"), tr("Host to host, 95 samples in 100 were this quick")},
         {tr("p99"), tr("Host to host, 99 samples in 100 were this quick")},
         {tr("Frame"), tr("frame_ms: host to host plus the CPU's writing of the inputs and reading of the output")},
         {tr("Rate"), tr("The bytes that the work must move, over the kernel's time")},
         {tr("Samples"), tr("Measured samples, not counting warm-up")},
         {tr("Status"), tr("Unless it failed, the output equals the reference. A tuning drops clear losers early.")}}};

    return role == Qt::DisplayRole ? headings.at(section).first : headings.at(section).second;
}

} // namespace jetdyno
