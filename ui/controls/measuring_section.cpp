#include "ui/controls/measuring_section.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QSpinBox>

namespace jetdyno {

MeasuringSection::MeasuringSection(QWidget* parent)
    : FormSection(parent),
      m_samples(makeSpinBox("samples",
                            tr("A fixed number of samples, or at 0 as many as it takes to know the median to 1%"), 0,
                            mostSamples)),
      m_timeLimit(new QDoubleSpinBox),
      m_flush(makeCheckBox("flushL2", tr("Flush L2"), tr("Empty the GPU's cache before the kernel is timed alone"))),
      m_quiet(makeCheckBox("quiet", tr("Quiet"),
                           tr("Draw only between bursts, so that this window takes nothing from what is measured"))),
      m_allocate(makeCheckBox("allocatePerFrame", tr("Allocate per frame"),
                              tr("Allocate the working buffers again in every frame, and count that time")))
{
    m_samples->setSpecialValueText(tr("until ±1%"));
    m_timeLimit->setObjectName("timeLimit");
    m_timeLimit->setAccessibleName(tr("Time limit"));
    m_timeLimit->setToolTip(tr("The time after which a trial stops even if its median is not yet known to 1%"));
    m_timeLimit->setRange(0.1, 3600);
    m_timeLimit->setDecimals(1);
    m_timeLimit->setPrefix(tr("or "));
    m_timeLimit->setSuffix(tr(" s"));
    m_timeLimit->setKeyboardTracking(false);
    m_timeLimit->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    addRow(makeHeading(tr("Samples")), {m_samples, m_timeLimit});

    auto* switches = new QWidget;
    auto* layout = new QHBoxLayout(switches);
    layout->setContentsMargins(0, 0, 0, 0);
    for (QCheckBox* box : {m_quiet, m_flush, m_allocate})
        layout->addWidget(box);
    addWide(switches);

    connect(m_timeLimit, &QDoubleSpinBox::valueChanged, this, &FormSection::changed);
    connect(this, &FormSection::changed, this, &MeasuringSection::enableWhatApplies);
}

Sampling MeasuringSection::sampling() const
{
    Sampling sampling;
    if (m_samples->value() > 0)
        sampling.samples = m_samples->value();
    sampling.timeLimitMs = m_timeLimit->value() * 1000;
    sampling.flushL2 = m_flush->isChecked();
    sampling.quiet = m_quiet->isChecked();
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
    m_quiet->setChecked(sampling.quiet);
    m_allocate->setChecked(selection.allocatePerFrame);
    enableWhatApplies();
}

void MeasuringSection::enableWhatApplies()
{
    m_timeLimit->setEnabled(m_samples->value() == 0);
}

} // namespace jetdyno
