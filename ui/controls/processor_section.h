#pragma once

#include "core/workload/selection.h"
#include "ui/controls/form_section.h"
#include "ui/controls/geometry_readout.h"

namespace jetdyno {

class CheckGroup;

/// Which processors race, and how each is set up.
class ProcessorSection : public FormSection {
    Q_OBJECT

public:
    explicit ProcessorSection(QWidget* parent = nullptr);

    void setMachine(const Machine& machine);
    void readInto(Selection& selection) const;
    void display(const Selection& selection, const Workload& workload);

    /// Acts on the text of the cores box if it has changed, and gives that set one thread for each core.
    void takeCores();
    /// Empty offers that mode.
    void setWhyNotStreamed(const std::string& reason);

    /// The GPU's limits, or without one those of the preset that the user picked.
    const DeviceLimits& limits() const;
    void showLaunches(const std::vector<VariantLaunch>& launches);
    void showWhyNoLaunch(const QString& reason);

signals:
    void gpuChosen(int index);
    /// The geometry needs checking again, but nothing needs measuring again.
    void presetChosen();

protected:
    void changeEvent(QEvent* event) override;

private:
    void offerMemoryModes();
    void enableWhatApplies();
    void colourSwatches();

    Machine m_machine;
    /// The workload is a user's kernel, which leaves no choice of processor.
    bool m_isGpuOnly = false;
    std::string m_whyNotStreamed;
    QCheckBox* m_onCpu;
    QSpinBox* m_threads;
    int m_threadsByDefault = 0;
    QComboBox* m_cores;
    /// The text last acted on, since leaving the box counts as finishing an edit.
    QString m_coresText;
    QCheckBox* m_onGpu;
    QComboBox* m_device;
    QSpinBox* m_blockX;
    QSpinBox* m_blockY;
    QCheckBox* m_autoGrid;
    QSpinBox* m_gridX;
    QSpinBox* m_gridY;
    GeometryReadout* m_readout;
    CheckGroup* m_memory;
    QSpinBox* m_streams;
    QCheckBox* m_hints;
    QLabel* m_unavailable;
};

} // namespace jetdyno
