#pragma once

#include "ui/common/tab_order.h"

#include <QDialog>

namespace jetdyno {

/// A dialog in which Tab follows what is seen. Qt's own order can pass over a button in a QDialogButtonBox.
class Dialog : public QDialog {
public:
    using QDialog::QDialog;

protected:
    bool focusNextPrevChild(bool next) override { return focusNextAsSeen(*this, next); }
};

} // namespace jetdyno
