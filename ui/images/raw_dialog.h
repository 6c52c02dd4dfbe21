#pragma once

#include "core/image/raw_layout.h"
#include "ui/common/dialog.h"

class QComboBox;
class QLabel;
class QPushButton;
class QSpinBox;

namespace jetdyno {

/// Asks for the layout of raw camera dumps, and accepts only one that fits the size of the file.
class RawDialog : public Dialog {
    Q_OBJECT

public:
    RawDialog(const QString& path, const RawLayout& suggestion, QWidget* parent);

    /// Throws InputError, but not once the dialog has been accepted.
    RawLayout rawLayout() const;

private:
    void checkFit();

    std::uint64_t m_fileBytes;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QComboBox* m_format;
    QSpinBox* m_pitch;
    QLabel* m_fit;
    QPushButton* m_open = nullptr;
};

} // namespace jetdyno
