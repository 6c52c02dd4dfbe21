#include "ui/controls/processor_section.h"

#include "ui/common/availability.h"
#include "ui/common/colours.h"
#include "ui/common/icons.h"
#include "ui/common/qt_text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QSpinBox>

#include <limits>
#include <utility>

namespace jetdyno {

ProcessorSection::ProcessorSection(SettingsModel& settings, QWidget* parent)
    : FormSection(settings, parent), m_readout(new GeometryReadout), m_memory(new CheckGroup(2)),
      m_unavailable(plainLabel("unavailable"))
{
    addProcessorRows();
    addGeometryRows();

    m_memory->setOptions({Names<MemoryMode>::all.begin(), Names<MemoryMode>::all.end()});
    addRow(tr("Memory"), {m_memory});
    connect(m_memory, &CheckGroup::changed, this, [this] {
        model().edit([this](RunSettings& all) {
            all.selection.memoryModes.clear();
            for (const std::string& name : m_memory->checked())
                all.selection.addMemoryMode(name);
        });
    });
    m_streamsRow = addRow(tr("Streams"), {makeSpinBox("streams", tr("Streams for the streamed mode"), 1, maxStreams,
                                                      linkTo(&Selection::streams))});
    m_hintsRow = addRow(tr("Unified"), {makeCheckBox("hints", tr("Attach or prefetch hints"),
                                                     tr("Tell the driver before managed memory changes hands"),
                                                     linkTo(&Selection::hints))});
    m_unavailable->setForegroundRole(QPalette::PlaceholderText);
    addWide(m_unavailable);
    colourSwatches();
    connect(&settings, &SettingsModel::machineChanged, this, &ProcessorSection::listMachine);
}

QCheckBox* ProcessorSection::makeProcessorBox(const char* objectName, Processor processor)
{
    const auto isOn = [this, processor](const RunSettings& all) {
        return model().workload().hasCpu() ? all.selection.wants(processor) : processor == Processor::Gpu;
    };
    const auto turn = [processor](RunSettings& all, bool on) {
        std::vector<Processor>& processors = all.selection.processors;
        removeWhere(processors, [&](Processor each) { return each == processor; });
        // Turning the last one off leaves the CPU.
        if (on || processors.empty())
            processors.push_back(on ? processor : Processor::Cpu);
    };
    const QString title = toQt(titleOf(processor));
    QCheckBox* box = makeCheckBox(objectName, title, tr("Measure on the %1").arg(title), {isOn, turn});
    makeBold(box);
    return box;
}

void ProcessorSection::addProcessorRows()
{
    m_onCpu = makeProcessorBox("onCpu", Processor::Cpu);
    m_threads = makeSpinBox("threads", tr("CPU threads"), 1, maxThreads,
                            {[this](auto& all) { return all.selection.threads.value_or(model().defaultThreadCount()); },
                             [](auto& all, int threads) { all.selection.threads = threads; }});
    addRow(m_onCpu, {m_threads});
    const auto chooseCores = [](RunSettings& all, const std::string& cores) {
        all.selection.cores = cores;
        all.selection.threads.reset();
    };
    m_cores = makeTextBox("cores", tr("The cores to hold the threads on: all, a group, or a list such as 0,3-5"), true,
                          {linkTo(&Selection::cores).get, chooseCores});
    addRow(tr("Cores"), {m_cores});

    m_onGpu = makeProcessorBox("onGpu", Processor::Gpu);
    m_device = makeComboBox("device", tr("The GPU to use, or without one the board to check the geometry against"));
    addRow(m_onGpu, {m_device});
    connect(m_device, &QComboBox::activated, this, [this](int index) {
        if (const std::optional<GpuInfo> gpu = model().machine().value_or(Machine{}).gpu; !gpu)
            emit presetChosen();
        else if (index != gpu->index)
            emit gpuChosen(index);
    });
}

void ProcessorSection::addGeometryRows()
{
    const auto block = [this](const char* name, const QString& description, int most, int Dim3::*side) {
        return m_block.emplace_back(
            makeSpinBox(name, description, 1, most,
                        {[side](auto& all) { return all.selection.block.value().*side; },
                         [side](auto& all, int threads) { all.selection.block.value().*side = threads; }}));
    };
    const auto grid = [this](const char* name, const QString& description, int most, int Dim3::*side) {
        return m_grid.emplace_back(
            makeSpinBox(name, description, 1, most,
                        {[this, side](auto& all) { return all.selection.grid.value_or(m_autoGrid).*side; },
                         [this, side](auto& all, int blocks) {
                             all.selection.grid.emplace(all.selection.grid.value_or(m_autoGrid)).*side = blocks;
                         }}));
    };
    addRow(tr("Block"), {block("blockX", tr("Block width in threads"), maxBlockThreads, &Dim3::x), new QLabel("×"),
                         block("blockY", tr("Block height in threads"), maxBlockThreads, &Dim3::y), new QLabel("×"),
                         block("blockZ", tr("Block depth in threads"), maxBlockZ, &Dim3::z)});
    addRow(tr("Grid"), {grid("gridX", tr("Grid width in blocks"), std::numeric_limits<int>::max(), &Dim3::x),
                        new QLabel("×"), grid("gridY", tr("Grid height in blocks"), maxGridY, &Dim3::y),
                        new QLabel("×"), grid("gridZ", tr("Grid depth in blocks"), maxGridZ, &Dim3::z),
                        makeCheckBox("autoGrid", tr("auto"), tr("Use the smallest grid that covers the work"),
                                     {[](auto& all) { return !all.selection.grid; },
                                      [this](auto& all, bool isAuto) {
                                          all.selection.grid = isAuto ? std::nullopt : std::optional(m_autoGrid);
                                      }})});
    // Arrows would leave no room for five digits.
    for (QSpinBox* side : m_grid)
        side->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_grid.back()->setMaximumWidth(fontMetrics().horizontalAdvance("0000"));
    addWide(m_readout);
}

void ProcessorSection::listMachine()
{
    const Machine& machine = model().machine().value();
    const QVariant preset = m_device->currentData();
    m_cores->clear();
    m_cores->addItem("all");
    for (const CoreGroup& group : machine.coreGroups) {
        m_cores->addItem(toQt(group.name));
        m_cores->setItemData(m_cores->count() - 1, toQt(toText(group.cores)), Qt::ToolTipRole);
    }
    m_device->clear();
    if (machine.gpu) {
        m_device->addItems(toQtList(machine.gpuNames));
        m_device->setCurrentIndex(machine.gpu->index);
    } else {
        for (const DevicePreset& each : devicePresets())
            m_device->addItem(tr("Preset: %1").arg(toQt(each.limits.name)), toQt(each.id));
        m_device->setCurrentIndex(m_device->findData(preset.isValid() ? preset : defaultDevicePreset));
    }
}

void ProcessorSection::showMemoryModes(const Machine& machine)
{
    const std::string whyNotStreamed = model().workload().whyNotStreamed(model().usableParameters());
    QStringList notes;
    for (const MemoryMode mode : allValues<MemoryMode>()) {
        QCheckBox* box = m_memory->box(nameOf(mode));
        const bool isRefused = machine.gpu && machine.gpu->unavailableModes.count(mode) > 0;
        if (isRefused)
            notes << tr("No %1 memory: %2.").arg(toQt(nameOf(mode)), toQt(machine.gpu->unavailableModes.at(mode)));
        const bool cannotSplit = !whyNotStreamed.empty() && mode == MemoryMode::Streamed;
        box->setEnabled(!isRefused && !cannotSplit);
        box->setToolTip(plainTooltip(isRefused     ? notes.last()
                                     : cannotSplit ? toQt(asSentence(whyNotStreamed))
                                                   : explain(mode)));
    }
    if (!machine.gpu && !machine.noGpuReason.empty()) {
        // The loader's own words, in brackets, are for the tooltip.
        const QString reason = toQt(machine.noGpuReason).section(" (", 0, 0);
        notes << tr("Only the CPU can run here: %1. The geometry is checked against the preset.").arg(reason);
    }
    m_memory->setChecked(namesOf(model().selection().memoryModes));
    m_unavailable->setText(notes.join('\n'));
    m_unavailable->setVisible(!notes.isEmpty() && !model().isReplayed());
}

void ProcessorSection::showWhatApplies()
{
    const Machine machine = model().machine().value_or(Machine{});
    const Selection& selection = model().selection();
    showMemoryModes(machine);

    setWhyDisabled(m_onCpu, reasonIf(!model().workload().hasCpu(), tr("This workload has no code for the CPU")));
    setWhyDisabled(m_onGpu, reasonIf(!machine.gpu, tr("There is no GPU to use: %1").arg(toQt(machine.noGpuReason))));
    m_threads->setSuffix(m_threads->value() == 1 ? tr(" thread") : tr(" threads"));
    for (QWidget* field : std::initializer_list<QWidget*>{m_threads, m_cores})
        setWhyDisabled(field, reasonIf(!m_onCpu->isChecked(), tr("This is for runs on the CPU")));

    for (QWidget* field : m_grid)
        setWhyDisabled(field, reasonIf(!selection.grid, tr("Clear “auto” to set the grid yourself")));

    setWhyDisabled(m_memory, reasonIf(!m_onGpu->isChecked(), tr("Memory modes are for runs on the GPU")));
    const bool isReplayed = model().isReplayed();
    for (const QWidget* field : std::initializer_list<QWidget*>{m_threads, m_cores, m_memory})
        field->parentWidget()->setHidden(isReplayed);
    const bool hasModes = m_onGpu->isChecked() && !isReplayed;
    m_streamsRow->setVisible(hasModes && isAmong(MemoryMode::Streamed, selection.memoryModes));
    m_hintsRow->setVisible(hasModes && isAmong(MemoryMode::Unified, selection.memoryModes));
}

const DeviceLimits& ProcessorSection::limits() const
{
    const std::optional<Machine>& machine = model().machine();
    return machine && machine->gpu ? machine->gpu->limits
                                   : findDevicePreset(m_device->currentData().toString().toStdString());
}

void ProcessorSection::showLaunches(const std::vector<VariantLaunch>& launches)
{
    if (!model().selection().grid) {
        m_autoGrid = launches.front().check.grid;
        display();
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
    if (event->type() == QEvent::PaletteChange && m_onGpu != nullptr)
        colourSwatches();
    FormSection::changeEvent(event);
}

} // namespace jetdyno
