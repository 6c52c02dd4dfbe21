#pragma once

#include "core/summary/recording_text.h"

#include <QTableWidget>

namespace jetdyno {

/// Shows one of core's tables, of which one row at a time can be selected.
class TextTableView : public QTableWidget {
    Q_OBJECT

public:
    TextTableView(const QString& objectName, const QString& title, QWidget* parent = nullptr);

    void display(const TextTable& table);
    /// -1 for none.
    int selectedRow() const;

signals:
    /// By a double-click or by Enter, whatever the desktop's style makes of a single click.
    void rowChosen();

protected:
    void keyPressEvent(QKeyEvent* event) override;
};

} // namespace jetdyno
