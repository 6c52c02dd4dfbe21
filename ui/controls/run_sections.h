#pragma once

#include "ui/controls/form_section.h"

class QLabel;

namespace jetdyno {

/// How long to measure, and what a sample includes.
class MeasuringSection : public FormSection {
    Q_OBJECT

public:
    explicit MeasuringSection(SettingsModel& settings, QWidget* parent = nullptr);

private:
    void showWhatApplies() override;

    QSpinBox* m_samples;
    QDoubleSpinBox* m_timeLimit;
    QCheckBox* m_energy;
    QCheckBox* m_flush;
    QCheckBox* m_quiet;
    /// What a program's launch has no use for.
    std::vector<QWidget*> m_notForLaunches;
};

/// The power profile that a Jetson is put into for a run.
class PowerSection : public FormSection {
    Q_OBJECT

public:
    explicit PowerSection(SettingsModel& settings, QWidget* parent = nullptr);

private:
    void showWhatApplies() override;
    void listModes();

    QComboBox* m_mode;
    QLabel* m_limits;
    QComboBox* m_clocks;
};

} // namespace jetdyno
