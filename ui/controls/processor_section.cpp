#include "ui/controls/processor_section.h"

#include "ui/common/availability.h"
#include "ui/common/colours.h"
#include "ui/common/icons.h"
#include "ui/common/qt_text.h"
#include "ui/controls/check_group.h"

#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QLineEdit>
#include <QSpinBox>

#include <algorithm>
#include <limits>
#include <utility>

namespace jetdyno {

ProcessorSection::ProcessorSection(QWidget* parent)
    : FormSection(parent), m_onCpu(makeCheckBox("onCpu", tr("CPU"), tr("Measure on the CPU"))),
      m_threads(makeSpinBox("threads", tr("CPU threads"), 1, maxThreads)),
      m_cores(makeComboBox("cores", tr("The cores to hold the threads on: all, a group, or a list such as 0,3-5"))),
      m_onGpu(makeCheckBox("onGpu", tr("GPU"), tr("Measure on the GPU"))),
      m_device(makeComboBox("device", tr("The GPU to use, or without one the board to check the geometry against"))),
      m_blockX(makeSpinBox("blockX", tr("Block width in threads"), 1, maxBlockThreads)),
      m_blockY(makeSpinBox("blockY", tr("Block height in threads"), 1, maxBlockThreads)),
      m_autoGrid(makeCheckBox("autoGrid", tr("auto"), tr("Use the smallest grid that covers the work"))),
      m_gridX(makeSpinBox("gridX", tr("Grid width in blocks"), 1, std::numeric_limits<int>::max())),
      m_gridY(makeSpinBox("gridY", tr("Grid height in blocks"), 1, maxGridY)), m_readout(new GeometryReadout),
      m_memory(new CheckGroup(2)),
      m_streams(makeSpinBox("streams", tr("Streams for the streamed mode"), 1, maxStreams)),
      m_hints(makeCheckBox("hints", tr("Attach or prefetch hints"),
                           tr("Tell the driver before managed memory changes hands"))),
      m_unavailable(plainLabel("unavailable"))
{
    makeBold(m_onCpu);
    makeBold(m_onGpu);

    m_memory->setOptions({Names<MemoryMode>::all.begin(), Names<MemoryMode>::all.end()});
    m_unavailable->setForegroundRole(QPalette::PlaceholderText);

    addRow(m_onCpu, {m_threads});
    m_cores->setEditable(true);
    m_cores->setInsertPolicy(QComboBox::NoInsert);
    addRow(tr("Cores"), {m_cores});
    addRow(m_onGpu, {m_device});
    addRow(tr("Block"), {m_blockX, new QLabel("×"), m_blockY});
    addRow(tr("Grid"), {m_gridX, new QLabel("×"), m_gridY, m_autoGrid});
    addWide(m_readout);
    addRow(tr("Memory"), {m_memory});
    addRow(tr("Streams"), {m_streams});
    addRow(tr("Unified"), {m_hints});
    addWide(m_unavailable);
    colourSwatches();

    connect(m_cores, &QComboBox::activated, this, &ProcessorSection::takeCores);
    connect(m_cores->lineEdit(), &QLineEdit::editingFinished, this, &ProcessorSection::takeCores);
    connect(m_memory, &CheckGroup::changed, this, &FormSection::changed);
    connect(this, &FormSection::changed, this, &ProcessorSection::enableWhatApplies);
    connect(m_device, &QComboBox::activated, this, [this](int index) {
        if (!m_machine.gpu)
            emit presetChosen();
        else if (index != m_machine.gpu->index)
            emit gpuChosen(index);
    });
}

void ProcessorSection::setMachine(const Machine& machine)
{
    m_machine = machine;
    m_cores->clear();
    m_cores->addItem("all");
    for (const CoreGroup& group : machine.coreGroups) {
        m_cores->addItem(toQt(group.name));
        m_cores->setItemData(m_cores->count() - 1, toQt(toText(group.cores)), Qt::ToolTipRole);
    }
    m_device->clear();
    if (machine.gpu) {
        for (const std::string& name : machine.gpuNames)
            m_device->addItem(toQt(name));
        m_device->setCurrentIndex(machine.gpu->index);
    } else {
        for (const DevicePreset& preset : devicePresets())
            m_device->addItem(tr("Preset: %1").arg(toQt(preset.limits.name)), toQt(preset.id));
        m_device->setCurrentIndex(m_device->findData(defaultDevicePreset));
    }
    offerMemoryModes();
}

void ProcessorSection::takeCores()
{
    if (std::exchange(m_coresText, m_cores->currentText()) == m_cores->currentText())
        return;
    try {
        const QSignalBlocker oneChangeNotTwo(this);
        m_threadsByDefault = defaultThreads(m_machine.findCores(m_coresText.trimmed().toStdString()), m_machine);
        m_threads->setValue(m_threadsByDefault);
    } catch (const InputError&) {
        // A run says what is wrong with it.
    }
    emit changed();
}

void ProcessorSection::offerMemoryModes()
{
    QStringList notes;
    for (const MemoryMode mode : allValues<MemoryMode>()) {
        QCheckBox* box = m_memory->box(nameOf(mode));
        const bool isRefused = m_machine.gpu && m_machine.gpu->unavailableModes.count(mode) > 0;
        if (isRefused)
            notes << tr("No %1 memory: %2.").arg(toQt(nameOf(mode)), toQt(m_machine.gpu->unavailableModes.at(mode)));
        const bool cannotSplit = !m_whyNotStreamed.empty() && mode == MemoryMode::Streamed;
        box->setEnabled(!isRefused && !cannotSplit);
        box->setToolTip(plainTooltip(isRefused     ? notes.last()
                                     : cannotSplit ? toQt(asSentence(m_whyNotStreamed))
                                                   : explain(mode)));
    }
    if (!m_machine.gpu && !m_machine.noGpuReason.empty()) {
        // The loader's own words, in brackets, are for the tooltip.
        const QString reason = toQt(m_machine.noGpuReason).section(" (", 0, 0);
        notes << tr("Only the CPU can run here: %1. The geometry is checked against the preset.").arg(reason);
    }
    m_unavailable->setText(notes.join('\n'));
    m_unavailable->setVisible(!notes.isEmpty());
}

void ProcessorSection::setWhyNotStreamed(const std::string& reason)
{
    if (std::exchange(m_whyNotStreamed, reason) == reason)
        return;
    offerMemoryModes();
    m_memory->setChecked(m_memory->checked(), nameOf(MemoryMode::Pinned));
    enableWhatApplies();
}

void ProcessorSection::readInto(Selection& selection) const
{
    if (m_onCpu->isChecked())
        selection.processors.push_back(Processor::Cpu);
    if (m_onGpu->isChecked() && !m_isGpuOnly)
        selection.processors.push_back(Processor::Gpu);
    selection.cores = m_cores->currentText().trimmed().toStdString();
    // One for each core is no fixed number, since a power mode changes how many there are.
    if (m_threads->value() != m_threadsByDefault)
        selection.threads = m_threads->value();
    selection.block = {m_blockX->value(), m_blockY->value()};
    if (!m_autoGrid->isChecked())
        selection.grid = {m_gridX->value(), m_gridY->value()};
    for (const std::string& name : m_memory->checked())
        selection.memoryModes.push_back(parseName<MemoryMode>(name));
    selection.streams = m_streams->value();
    selection.hints = m_hints->isChecked();
}

void ProcessorSection::display(const Selection& selection, const Workload& workload)
{
    const QSignalBlocker notAnEdit(this);
    m_onGpu->setChecked(m_machine.gpu && selection.wants(Processor::Gpu));
    m_isGpuOnly = workload.isOwn;
    m_onGpu->setChecked(m_onGpu->isChecked() || m_isGpuOnly);
    m_onCpu->setChecked(!m_isGpuOnly && (!m_onGpu->isChecked() || selection.wants(Processor::Cpu)));
    setWhyDisabled(m_onCpu, reasonIf(m_isGpuOnly, tr("A kernel of your own runs only on the GPU")));
    offerMemoryModes();
    m_threadsByDefault = m_machine.cores;
    m_threads->setValue(m_threadsByDefault);
    m_coresText = "all";
    m_cores->setCurrentText(toQt(selection.cores));
    takeCores();
    if (selection.threads)
        m_threads->setValue(*selection.threads);
    const Dim2 block = selection.block.value_or(workload.defaultBlock);
    m_blockX->setValue(block.x);
    m_blockY->setValue(block.y);
    m_autoGrid->setChecked(!selection.grid);
    m_gridX->setValue(selection.grid.value_or(Dim2{}).x);
    m_gridY->setValue(selection.grid.value_or(Dim2{}).y);

    std::vector<MemoryMode> modes =
        selection.allMemoryModes && m_machine.gpu ? everydayMemoryModes(*m_machine.gpu) : std::vector<MemoryMode>{};
    modes.insert(modes.end(), selection.memoryModes.begin(), selection.memoryModes.end());
    m_memory->setChecked(namesOf(modes), nameOf(MemoryMode::Pinned));
    m_streams->setValue(selection.streams);
    m_hints->setChecked(selection.hints);
    enableWhatApplies();
}

void ProcessorSection::enableWhatApplies()
{
    // The last processor that is on cannot be turned off.
    if (!m_onCpu->isChecked() && !m_onGpu->isChecked())
        (m_isGpuOnly ? m_onGpu : m_onCpu)->setChecked(true);
    setWhyDisabled(m_onGpu,
                   reasonIf(!m_machine.gpu, tr("There is no GPU to use: %1").arg(toQt(m_machine.noGpuReason))));
    m_threads->setSuffix(m_threads->value() == 1 ? tr(" thread") : tr(" threads"));
    for (QWidget* field : std::initializer_list<QWidget*>{m_threads, m_cores})
        setWhyDisabled(field, reasonIf(!m_onCpu->isChecked(), tr("This is for runs on the CPU")));
    for (QWidget* field : {m_gridX, m_gridY})
        setWhyDisabled(field, reasonIf(m_autoGrid->isChecked(), tr("Clear “auto” to set the grid yourself")));
    setWhyDisabled(m_memory, reasonIf(!m_onGpu->isChecked(), tr("Memory modes are for runs on the GPU")));
    const auto uses = [&](MemoryMode mode) { return m_onGpu->isChecked() && m_memory->box(nameOf(mode))->isChecked(); };
    m_streams->parentWidget()->setVisible(uses(MemoryMode::Streamed));
    m_hints->parentWidget()->setVisible(uses(MemoryMode::Unified));
}

const DeviceLimits& ProcessorSection::limits() const
{
    return m_machine.gpu ? m_machine.gpu->limits : findDevicePreset(m_device->currentData().toString().toStdString());
}

void ProcessorSection::showLaunches(const std::vector<VariantLaunch>& launches)
{
    if (m_autoGrid->isChecked()) {
        const QSignalBlocker notAnEdit(this);
        m_gridX->setValue(launches.front().check.grid.x);
        m_gridY->setValue(launches.front().check.grid.y);
    }
    m_readout->display(launches);
}

void ProcessorSection::showWhyNoLaunch(const QString& reason)
{
    m_readout->displayText(reason);
}

void ProcessorSection::colourSwatches()
{
    for (const auto& [box, processor] : {std::pair(m_onCpu, Processor::Cpu), std::pair(m_onGpu, Processor::Gpu)}) {
        box->setIcon(swatchIcon(Colours(palette()).of(processor)));
        box->setIconSize({13, 13});
    }
}

void ProcessorSection::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        colourSwatches();
    FormSection::changeEvent(event);
}

} // namespace jetdyno
