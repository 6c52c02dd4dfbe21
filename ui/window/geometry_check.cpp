#include "ui/window/geometry_check.h"

#include "ui/controls/processor_section.h"
#include "ui/model/window_model.h"

namespace jetdyno {

GeometryCheck::GeometryCheck(WindowModel& model, ProcessorSection& section) : m_model(model), m_section(section)
{
    connect(&model.settings, &SettingsModel::changed, this, &GeometryCheck::refresh);
    connect(&section, &ProcessorSection::presetChosen, this, &GeometryCheck::refresh);
    connect(&model.controller, &RunController::machineChanged, this, [this] {
        m_resources.clear();
        refresh();
    });
    connect(&model.controller, &RunController::updated, this, [this](const RunUpdate& update) {
        m_resources.insert(update.resources.begin(), update.resources.end());
        if (!update.resources.empty())
            refresh();
    });
}

void GeometryCheck::refresh()
{
    const std::optional<Machine>& machine = m_model.controller.machine();
    const SettingsModel& settings = m_model.settings;
    if (!machine || (settings.inputs().images.empty() && !settings.isReplayed()))
        return m_section.showWhyNoLaunch({});
    try {
        const Selection& selection = settings.selection();
        const InputRecord inputs = settings.inputs().record();
        const std::unique_ptr<Subject> subject =
            settings.workload().plan(inputs.format, inputs.count, selection.parameters);

        std::vector<VariantLaunch> launches;
        std::map<std::string, Config> notCompiled;
        for (const std::string& variant : selection.variants) {
            const Config config = gpuKernelOf(selection, settings.workload(), variant);
            const GpuImplementation gpu = subject->onGpu(config);
            const std::string key = gpu.mainLaunch().resourceKey();
            const auto known = m_resources.find(key);
            const bool isKnown = known != m_resources.end();
            if (!isKnown)
                notCompiled[key] = config;
            const KernelResources resources = isKnown ? known->second : KernelResources{};
            launches.push_back({variant,
                                checkLaunch(gpu.work, *selection.block, selection.grid, m_section.limits(), resources),
                                isKnown ? std::optional(resources.registers) : std::nullopt,
                                settings.workload().isPipeline ? subject->workingBytes() : 0});
        }
        m_section.showLaunches(launches);
        if (machine->gpu && !notCompiled.empty())
            m_model.controller.askResources(std::move(notCompiled), inputs);
    } catch (const InputError&) {
        m_section.showWhyNoLaunch(QObject::tr("This workload cannot run on these images."));
    }
}

} // namespace jetdyno
