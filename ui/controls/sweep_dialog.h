#pragma once

#include "core/tune/sweep.h"
#include "ui/common/dialog.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace jetdyno {

/// Lets the user say what to sweep, and counts the points as they type.
class SweepDialog : public Dialog {
    Q_OBJECT

public:
    /// The catalogue must outlive it.
    SweepDialog(const Sweep& initial, Selection selection, InputRecord inputs, const Catalogue& catalogue,
                Machine machine, QWidget* parent);

    /// Throws InputError.
    Sweep sweep() const;

private:
    void addAxes(const Axes& initial);
    void addAxis(const std::string& name, const QString& label, const QString& example, const Axes& initial);
    void check();

    Selection m_selection;
    InputRecord m_inputs;
    const Catalogue& m_catalogue;
    Machine m_machine;
    QFormLayout* m_form;
    std::map<std::string, QLineEdit*> m_axes;
    QComboBox* m_objective;
    QLineEdit* m_budget;
    QLabel* m_summary;
    QPushButton* m_start = nullptr;
};

} // namespace jetdyno
