#include "kernels/cuda/launch_sequence.h"

namespace jetdyno::cuda {

StepKernels findStepKernels(const Driver& driver, const Kernel& main, const std::vector<Step>& steps)
{
    StepKernels kernels;
    for (const Step& step : steps)
        kernels[step.entry] = step.entry.empty() ? main : findKernel(driver, main.module, step.entry);
    return kernels;
}

LaunchSequence::LaunchSequence(const Driver& driver, const StepKernels& kernels, const std::vector<Step>& steps)
    : m_driver(&driver)
{
    for (const Step& step : steps) {
        Kernel kernel = kernels.at(step.entry);
        kernel.dynamicSharedBytes = step.sharedBytes;
        m_launches.emplace_back(KernelLaunch(kernel, step.grid, step.block, step.arguments), step.times);
    }
}

void LaunchSequence::recordAsGraph(StreamHandle stream)
{
    GraphHandle recorded = nullptr;
    m_driver->beginCapture(stream, captureIsThreadLocal);
    try {
        enqueue(stream);
    } catch (const Error&) {
        // Until its capture ends, a stream takes no other work.
        if (m_driver->endCapture.attempt(stream, &recorded))
            m_driver->destroyGraph.attempt(recorded);
        throw;
    }
    m_driver->endCapture(stream, &recorded);
    const Owned<GraphHandle> graph(recorded, m_driver->destroyGraph);
    ExecutableGraphHandle executable = nullptr;
    m_driver->instantiateGraph(&executable, recorded, nullptr, nullptr, 0);
    m_graph = {executable, m_driver->destroyExecutableGraph};
}

void LaunchSequence::enqueue(StreamHandle stream, const std::function<void(std::size_t)>& afterStep)
{
    if (m_graph.get() != nullptr)
        return m_driver->launchGraph(m_graph.get(), stream);
    for (std::size_t step = 0; step < m_launches.size(); ++step) {
        auto& [launch, times] = m_launches[step];
        for (int time = 0; time < times; ++time)
            launch.enqueue(*m_driver, stream);
        if (afterStep)
            afterStep(step);
    }
}

} // namespace jetdyno::cuda
