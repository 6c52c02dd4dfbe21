#include "ui/images/raw_dialog.h"

#include "ui/common/availability.h"
#include "ui/common/qt_text.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace jetdyno {

RawDialog::RawDialog(const QString& path, const RawLayout& suggestion, QWidget* parent)
    : Dialog(parent), m_fileBytes(static_cast<std::uint64_t>(QFileInfo(path).size())), m_width(new QSpinBox),
      m_height(new QSpinBox), m_format(new QComboBox), m_pitch(new QSpinBox), m_fit(plainLabel("rawFit"))
{
    setObjectName("rawDialog");
    setWindowTitle(tr("Layout of %1").arg(QFileInfo(path).fileName()));
    for (const auto& [box, name, value] :
         {std::tuple(m_width, "rawWidth", suggestion.width), std::tuple(m_height, "rawHeight", suggestion.height),
          std::tuple(m_pitch, "rawPitch", suggestion.pitch)}) {
        box->setObjectName(name);
        box->setRange(box == m_pitch ? 0 : 1, 1'000'000);
        box->setValue(value);
        connect(box, &QSpinBox::valueChanged, this, &RawDialog::checkFit);
    }
    m_pitch->setSpecialValueText(tr("No padding"));
    m_format->setObjectName("rawFormat");
    m_format->setAccessibleName(tr("Format"));
    for (const RawFormat format : allValues<RawFormat>())
        m_format->addItem(toQt(nameOf(format)));
    m_format->setCurrentIndex(static_cast<int>(suggestion.format));
    connect(m_format, &QComboBox::currentIndexChanged, this, &RawDialog::checkFit);
    m_fit->setMinimumSize(fontMetrics().averageCharWidth() * 56, fontMetrics().lineSpacing() * 3);
    m_fit->setAlignment(Qt::AlignTop);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    m_open = buttons->button(QDialogButtonBox::Open);
    m_open->setObjectName("openRawFiles");
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* form = new QFormLayout(this);
    form->addRow(tr("&Width"), m_width);
    form->addRow(tr("&Height"), m_height);
    form->addRow(tr("&Format"), m_format);
    form->addRow(tr("&Pitch in bytes"), m_pitch);
    form->addRow(m_fit);
    form->addRow(buttons);
    checkFit();
}

RawLayout RawDialog::rawLayout() const
{
    return parseRawLayout(toText(RawLayout{m_width->value(), m_height->value(),
                                           static_cast<RawFormat>(m_format->currentIndex()), m_pitch->value()}));
}

void RawDialog::checkFit()
{
    QString whyNot;
    try {
        rawLayout().requireFileSize(m_fileBytes);
    } catch (const InputError& error) {
        whyNot = toQt(asSentence(error.what()));
    }
    m_fit->setText(whyNot.isEmpty() ? tr("That fits the file's size.") : whyNot);
    setWhyDisabled(m_open, whyNot);
}

} // namespace jetdyno
