#include "ui/controls/measuring_section.h"
#include "ui/common/availability.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QSpinBox>

namespace jetdyno {

MeasuringSection::MeasuringSection(QWidget* parent)
    : FormSection(parent),
      m_samples(makeSpinBox("samples",
                            tr("A fixed number of samples, or at 0 as many as it takes to know the median to 1%"), 0,
                            mostSamples)),
      m_timeLimit(makeDecimalBox(
          "timeLimit", tr("The time after which a trial stops even if its median is not yet known to 1%"), 0.1, 3600)),
      m_fps(makeDecimalBox(
          "fps", tr("Deliver frames at a camera's rate and count missed deadlines, or at 0 as fast as they go"), 0,
          highestFps)),
      m_duration(makeDecimalBox("duration", tr("Run each trial without a break for so long, to show heat"), 0,
                                longestDurationMs / 1000)),
      m_sensors(
          makeComboBox("sensors", tr("Whether to read clocks, temperatures and power during a run; some need root"))),
      m_energy(
          makeCheckBox("energy", tr("Energy"), tr("Also measure each trial's energy per frame, which takes 4 s more"))),
      m_flush(makeCheckBox("flushL2", tr("Flush L2"), tr("Empty the GPU's cache before the kernel is timed alone"))),
      m_quiet(makeCheckBox("quiet", tr("Quiet"),
                           tr("Draw only between bursts, so that this window takes nothing from what is measured"))),
      m_allocate(makeCheckBox("allocatePerFrame", tr("Allocate per frame"),
                              tr("Allocate the working buffers again in every frame, and count that time")))
{
    m_samples->setSpecialValueText(tr("until ±1%"));
    m_timeLimit->setPrefix(tr("or "));
    m_timeLimit->setSuffix(tr(" s"));
    addRow(makeHeading(tr("Samples")), {m_samples, m_timeLimit});
    m_fps->setDecimals(2);
    m_fps->setSpecialValueText(tr("flat out"));
    m_fps->setSuffix(tr(" fps"));
    m_duration->setSpecialValueText(tr("no soak"));
    m_duration->setPrefix(tr("for "));
    m_duration->setSuffix(tr(" s"));
    addRow(tr("Pace"), {m_fps, m_duration});
    // In the order of SensorUse.
    m_sensors->addItems({tr("off"), tr("on"), tr("on, as root")});
    addRow(tr("Sensors"), {m_sensors, m_energy});

    auto* switches = new QWidget;
    auto* layout = new QHBoxLayout(switches);
    layout->setContentsMargins(0, 0, 0, 0);
    for (QCheckBox* box : {m_quiet, m_flush, m_allocate})
        layout->addWidget(box);
    addWide(switches);

    connect(m_sensors, &QComboBox::activated, this, &FormSection::changed);
    connect(this, &FormSection::changed, this, &MeasuringSection::enableWhatApplies);
}

Sampling MeasuringSection::sampling() const
{
    Sampling sampling;
    if (m_fps->value() > 0)
        sampling.fps = m_fps->value();
    if (m_duration->value() > 0)
        sampling.durationMs = m_duration->value() * 1000;
    else if (m_samples->value() > 0)
        sampling.samples = m_samples->value();
    sampling.timeLimitMs = m_timeLimit->value() * 1000;
    sampling.flushL2 = m_flush->isChecked();
    // An unbroken run has no pauses to draw in.
    sampling.quiet = m_quiet->isChecked() && !sampling.isUnbroken();
    sampling.sensors = static_cast<SensorUse>(m_sensors->currentIndex());
    sampling.energy = m_energy->isChecked() && sampling.sensors != SensorUse::Off;
    return sampling;
}

void MeasuringSection::readInto(Selection& selection) const
{
    selection.allocatePerFrame = m_allocate->isChecked();
}

void MeasuringSection::display(const Selection& selection, const Sampling& sampling)
{
    const QSignalBlocker notAnEdit(this);
    m_samples->setValue(sampling.samples.value_or(0));
    m_timeLimit->setValue(sampling.timeLimitMs / 1000);
    m_flush->setChecked(sampling.flushL2);
    m_quiet->setChecked(sampling.quiet || sampling.isUnbroken());
    m_fps->setValue(sampling.fps.value_or(0));
    m_duration->setValue(sampling.durationMs.value_or(0) / 1000);
    m_sensors->setCurrentIndex(static_cast<int>(sampling.sensors));
    m_energy->setChecked(sampling.energy);
    m_allocate->setChecked(selection.allocatePerFrame);
    enableWhatApplies();
}

void MeasuringSection::enableWhatApplies()
{
    const Sampling chosen = sampling();
    setWhyDisabled(m_samples,
                   reasonIf(chosen.durationMs.has_value(), tr("The duration decides how many samples there are")));
    setWhyDisabled(m_timeLimit, reasonIf(chosen.samples || chosen.isUnbroken(),
                                         tr("A count of samples, a frame rate or a duration takes its place")));
    m_quiet->setHidden(chosen.isUnbroken());
    m_flush->setHidden(chosen.isUnbroken());
    setWhyDisabled(m_energy, reasonIf(chosen.sensors == SensorUse::Off, tr("Energy needs the sensors")));
}

} // namespace jetdyno
