#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QSpinBox;
class QVBoxLayout;

namespace jetdyno {

/// A group of controls in the side bar. The controls that it makes report the user's edits through changed().
class FormSection : public QWidget {
    Q_OBJECT

public:
    explicit FormSection(QWidget* parent = nullptr);

signals:
    void changed();

protected:
    /// A row with its label in the column that all sections share. Returns the row, which can be hidden.
    QWidget* addRow(const QString& label, std::initializer_list<QWidget*> fields);
    QWidget* addRow(QWidget* label, std::initializer_list<QWidget*> fields);
    void addWide(QWidget* widget);

    QSpinBox* makeSpinBox(const char* objectName, const QString& description, int least, int most);
    QDoubleSpinBox* makeDecimalBox(const char* objectName, const QString& description, double least, double most);
    QCheckBox* makeCheckBox(const char* objectName, const QString& text, const QString& tooltip);
    QComboBox* makeComboBox(const QString& objectName, const QString& description);
    static QWidget* makeHeading(const QString& text);

private:
    template <class Box, class Number>
    Box* makeNumberBox(const char* objectName, const QString& description, Number least, Number most);

    QVBoxLayout* m_layout;
};

} // namespace jetdyno
