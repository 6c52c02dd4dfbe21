#include "ui/trials/trial_table.h"
#include "ui/common/row_table.h"

#include <QAction>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace jetdyno {

TrialTable::TrialTable(TrialModel& trials, QWidget* parent) : QTableView(parent), m_trials(trials)
{
    setObjectName("trials");
    setAccessibleName(tr("Trials"));
    setStatusTip(tr("Select rows to overlay them in the charts; double-click one to restore its settings"));
    m_sorted.setSourceModel(&trials);
    m_sorted.setSortRole(TrialModel::sortRole);
    setModel(&m_sorted);
    setSortingEnabled(true);
    sortByColumn(TrialModel::Number, Qt::AscendingOrder);
    makeRowTable(*this);
    setSelectionMode(ExtendedSelection);
    setIconSize({13, 13});
    sizeColumns();

    auto* restore = new QAction(tr("Restore These Settings"), this);
    addAction(restore);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(restore, &QAction::triggered, this, &TrialTable::requestRestore);
    connect(this, &QTableView::doubleClicked, this, &TrialTable::requestRestore);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &TrialTable::shownRowsChanged);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &TrialTable::spanFailures);
    connect(&m_sorted, &QAbstractItemModel::rowsInserted, this, &TrialTable::fitRows);
    connect(&m_sorted, &QAbstractItemModel::dataChanged, this, &TrialTable::fitRows);
    connect(&m_sorted, &QAbstractItemModel::layoutChanged, this, &TrialTable::fitRows);
    connect(&m_sorted, &QAbstractItemModel::modelReset, this, &TrialTable::fitRows);
}

/// Gives a failure's reason the room of the times that it lacks. Only for the rows in sight, since spans are slow.
void TrialTable::spanFailures()
{
    clearSpans();
    const int first = std::max(rowAt(0), 0);
    const int end =
        std::min(first + viewport()->height() / verticalHeader()->defaultSectionSize() + 2, m_sorted.rowCount());
    for (int row = first; row < end; ++row) {
        if (m_trials.trials().at(m_sorted.mapToSource(m_sorted.index(row, 0)).row()).failure)
            setSpan(row, TrialModel::KernelTime, 1, TrialModel::ColumnCount - TrialModel::KernelTime);
    }
}

void TrialTable::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    spanFailures();
}

/// Also widens the columns that name a trial.
void TrialTable::fitRows()
{
    spanFailures();
    for (const int row : m_trials.lastRun()) {
        for (const int column : {TrialModel::Number, TrialModel::Work, TrialModel::Setup}) {
            const int wanted = sizeHintForIndex(m_sorted.mapFromSource(m_trials.index(row, column))).width() + 8;
            setColumnWidth(column, std::max(columnWidth(column), wanted));
        }
    }
}

/// From typical contents, so that columns hold still while the numbers in them change.
void TrialTable::sizeColumns()
{
    constexpr std::array<const char*, TrialModel::ColumnCount> widest{
        "000",     "median",        "GPU tuned, pinned, 256x1 ##",
        "0.00 ms", "0.00 ms ±0.0%", "0.00 ms",
        "0.00 ms", "0.00 ms",       "0,000 GB/s",
        "Samples", "running"};
    for (int column = 0; column < TrialModel::ColumnCount; ++column)
        setColumnWidth(column, fontMetrics().horizontalAdvance(widest.at(column)) + 11);
}

std::vector<int> TrialTable::shownRows() const
{
    std::vector<int> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); range.left() == 0 && row <= range.bottom(); ++row)
            rows.push_back(m_sorted.mapToSource(m_sorted.index(row, 0)).row());
    }
    std::sort(rows.begin(), rows.end());
    return rows.empty() ? m_trials.lastRun() : rows;
}

void TrialTable::selectRows(const std::vector<int>& rows)
{
    QItemSelection selection;
    QModelIndex last;
    for (const int row : rows) {
        last = m_sorted.mapFromSource(m_trials.index(row, 0));
        selection.select(last, last);
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    // The scroll bar does not yet know of rows that were just added.
    updateGeometries();
    scrollTo(last);
}

std::optional<int> TrialTable::currentRow() const
{
    if (!currentIndex().isValid())
        return std::nullopt;
    return m_sorted.mapToSource(currentIndex()).row();
}

void TrialTable::requestRestore()
{
    if (const std::optional<int> row = currentRow())
        emit restoreRequested(*row);
}

void TrialTable::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        requestRestore();
    else
        QTableView::keyPressEvent(event);
}

void TrialTable::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (m_trials.rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(viewport()->rect(), Qt::AlignCenter, tr("Each trial is listed here, and saved as it finishes"));
}

} // namespace jetdyno
