#include "ui/program/text_table_view.h"

#include "ui/common/qt_text.h"
#include "ui/common/row_table.h"

#include <QHeaderView>
#include <QKeyEvent>

namespace jetdyno {

TextTableView::TextTableView(const QString& objectName, const QString& title, QWidget* parent) : QTableWidget(parent)
{
    setObjectName(objectName);
    setAccessibleName(title);
    setEditTriggers(NoEditTriggers);
    makeRowTable(*this);
    setSelectionMode(SingleSelection);
    connect(this, &QTableWidget::doubleClicked, this, &TextTableView::rowChosen);
}

void TextTableView::display(const TextTable& table)
{
    clear();
    setRowCount(static_cast<int>(table.size()) - 1);
    setColumnCount(static_cast<int>(table.front().size()));
    setHorizontalHeaderLabels(toQtList(table.front()));
    for (int row = 0; row < rowCount(); ++row) {
        const QStringList cells = toQtList(table[static_cast<std::size_t>(row) + 1]);
        for (int column = 0; column < cells.size(); ++column) {
            auto* item = new QTableWidgetItem(cells[column]);
            item->setToolTip(plainTooltip(cells[column]));
            setItem(row, column, item);
        }
    }
    // A long name must leave room for the times.
    const int widest = 20 * fontMetrics().height();
    for (int column = 0; column + 1 < columnCount(); ++column)
        setColumnWidth(
            column,
            std::min(std::max(sizeHintForColumn(column), horizontalHeader()->sectionSizeHint(column)), widest) + 12);
}

int TextTableView::selectedRow() const
{
    const QModelIndexList rows = selectionModel()->selectedRows();
    return rows.isEmpty() ? -1 : rows.first().row();
}

void TextTableView::keyPressEvent(QKeyEvent* event)
{
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && selectedRow() >= 0)
        emit rowChosen();
    else
        QTableWidget::keyPressEvent(event);
}

} // namespace jetdyno
