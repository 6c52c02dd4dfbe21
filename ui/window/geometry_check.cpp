#include "ui/window/geometry_check.h"

#include "ui/bridge/run_worker.h"
#include "ui/controls/processor_section.h"
#include "ui/controls/side_bar.h"
#include "ui/images/image_panel.h"

namespace jetdyno {

void GeometryCheck::refresh(const std::optional<Machine>& machine)
{
    ProcessorSection& section = m_sideBar.processors();
    if (!machine || m_sideBar.images().images().images.empty())
        return section.showWhyNoLaunch({});
    try {
        const Selection selection = m_sideBar.selection();
        const InputRecord inputs = m_sideBar.images().inputs().record();
        const std::unique_ptr<Job> job = m_sideBar.workload().plan(inputs.format, inputs.count, selection.parameters);

        std::vector<VariantLaunch> launches;
        std::vector<Config> notCompiled;
        for (const std::string& variant : selection.variants) {
            const Config config = gpuKernelOf(selection, m_sideBar.workload(), variant);
            const auto known = m_resources.find(kernelKey(config, inputs));
            const bool isKnown = known != m_resources.end();
            if (!isKnown)
                notCompiled.push_back(config);
            const KernelResources resources = isKnown ? known->second : KernelResources{};
            launches.push_back({variant,
                                checkLaunch(job->work(config.kernelChoice(), job->allRows()), *selection.block,
                                            selection.grid, section.limits(), resources),
                                isKnown ? std::optional(resources.registers) : std::nullopt,
                                job->stages().empty() ? 0 : job->workingBytes()});
        }
        section.showLaunches(launches);
        if (machine->gpu && !notCompiled.empty())
            m_worker.askResources(std::move(notCompiled), inputs);
    } catch (const InputError&) {
        section.showWhyNoLaunch(QObject::tr("This workload cannot run on these images."));
    }
}

} // namespace jetdyno
