#pragma once

#include "core/workload/selection.h"
#include "ui/controls/form_section.h"

class QLabel;

namespace jetdyno {

/// The power profile that a Jetson is put into for a run.
class PowerSection : public FormSection {
    Q_OBJECT

public:
    explicit PowerSection(QWidget* parent = nullptr);

    /// `state` is the one that the board is given back in.
    void setBoard(const PowerModes& modes, const PowerState& state);
    bool hasModes() const { return !m_modes.modes.empty(); }

    void readInto(Selection& selection) const;
    void display(const Selection& selection);

private:
    std::optional<int> chosenMode() const;
    void describeChoice();

    PowerModes m_modes;
    PowerState m_state;
    QComboBox* m_mode;
    QLabel* m_limits;
    QComboBox* m_clocks;
    QComboBox* m_fan;
};

} // namespace jetdyno
