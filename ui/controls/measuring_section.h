#pragma once

#include "core/measure/sampling.h"
#include "core/workload/selection.h"
#include "ui/controls/form_section.h"

namespace jetdyno {

/// How long to measure, and what a sample includes.
class MeasuringSection : public FormSection {
    Q_OBJECT

public:
    explicit MeasuringSection(QWidget* parent = nullptr);

    Sampling sampling() const;
    void readInto(Selection& selection) const;
    void display(const Selection& selection, const Sampling& sampling);

private:
    void enableWhatApplies();

    QSpinBox* m_samples;
    QDoubleSpinBox* m_timeLimit;
    QDoubleSpinBox* m_fps;
    QDoubleSpinBox* m_duration;
    QComboBox* m_sensors;
    QCheckBox* m_energy;
    QCheckBox* m_flush;
    QCheckBox* m_quiet;
    QCheckBox* m_allocate;
};

} // namespace jetdyno
