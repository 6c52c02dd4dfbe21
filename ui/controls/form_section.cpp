#include "ui/controls/form_section.h"

#include "ui/common/qt_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QSpinBox>

namespace jetdyno {

FormSection::FormSection(QWidget* parent) : QWidget(parent), m_layout(new QVBoxLayout(this))
{
    m_layout->setContentsMargins(0, 0, 0, 0);
    m_layout->setSpacing(4);
}

QWidget* FormSection::addRow(const QString& label, std::initializer_list<QWidget*> fields)
{
    auto* text = new QLabel(label);
    text->setBuddy(*fields.begin());
    return addRow(text, fields);
}

QWidget* FormSection::addRow(QWidget* label, std::initializer_list<QWidget*> fields)
{
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 0, 0);
    label->setFixedWidth(fontMetrics().horizontalAdvance("Workload") + 14);
    // Level with a one-line field, or with the first line of a taller one.
    const bool isBox = (*fields.begin())->layout() == nullptr && qobject_cast<QCheckBox*>(*fields.begin()) == nullptr;
    label->setMinimumHeight(isBox ? (*fields.begin())->sizeHint().height() : QCheckBox("x").sizeHint().height());
    layout->addWidget(label, 0, Qt::AlignTop);
    for (QWidget* field : fields) {
        const bool keepsItsWidth =
            qobject_cast<QLabel*>(field) != nullptr || qobject_cast<QCheckBox*>(field) != nullptr;
        layout->addWidget(field, keepsItsWidth && fields.size() > 1 ? 0 : 1);
    }
    m_layout->addWidget(row);
    return row;
}

void FormSection::addWide(QWidget* widget)
{
    m_layout->addWidget(widget);
}

template <class Box, class Number>
Box* FormSection::makeNumberBox(const char* objectName, const QString& description, Number least, Number most)
{
    auto* box = new Box;
    box->setObjectName(objectName);
    box->setAccessibleName(description);
    box->setToolTip(description);
    box->setRange(least, most);
    // Typing 256 must not measure 2 and 25 on the way.
    box->setKeyboardTracking(false);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(box, &Box::valueChanged, this, &FormSection::changed);
    return box;
}

QSpinBox* FormSection::makeSpinBox(const char* objectName, const QString& description, int least, int most)
{
    return makeNumberBox<QSpinBox>(objectName, description, least, most);
}

QDoubleSpinBox* FormSection::makeDecimalBox(const char* objectName, const QString& description, double least,
                                            double most)
{
    auto* box = makeNumberBox<QDoubleSpinBox>(objectName, description, least, most);
    box->setDecimals(1);
    return box;
}

QCheckBox* FormSection::makeCheckBox(const char* objectName, const QString& text, const QString& tooltip)
{
    auto* box = new QCheckBox(text);
    box->setObjectName(objectName);
    box->setToolTip(plainTooltip(tooltip));
    connect(box, &QCheckBox::clicked, this, &FormSection::changed);
    return box;
}

QComboBox* FormSection::makeComboBox(const QString& objectName, const QString& description)
{
    auto* box = new QComboBox(this);
    box->setObjectName(objectName);
    box->setAccessibleName(description);
    box->setToolTip(plainTooltip(description));
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return box;
}

QWidget* FormSection::makeHeading(const QString& text)
{
    auto* heading = new QLabel(text);
    makeBold(heading);
    return heading;
}

} // namespace jetdyno
