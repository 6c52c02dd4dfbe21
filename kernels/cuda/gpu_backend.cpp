#include "kernels/cuda/gpu_backend.h"

#include "core/measure/launch_watch.h"
#include "kernels/cuda/gpu_ceilings.h"
#include "kernels/cuda/gpu_executor.h"

namespace jetdyno::cuda {

void GpuBackend::describe(Machine& machine) const
{
    machine.gpu = m_device.info();
    machine.gpu->compilerVersion = m_kernels.compiler().version();
    machine.gpuNames = m_device.allNames();
}

void GpuBackend::measureCeilings(Ceilings& ceilings)
{
    measureGpuCeilings(m_device, m_kernels, m_timer, ceilings);
}

SensorSource GpuBackend::sensors()
{
    // NVML and CUDA number their GPUs differently.
    if (!m_nvml)
        m_nvml = std::make_unique<Nvml>(m_device.info().integrated ? "" : m_device.busId());
    return [this] { return m_nvml->read(); };
}

MemoryNeed GpuBackend::memoryNeed(const Job& job, const Config& config) const
{
    const auto bytes = static_cast<double>(job.layout().inputBytes() + job.layout().outputBytes());
    const auto scratch = static_cast<double>(job.scratchBytes(config.kernelChoice()));
    if (m_device.info().integrated)
        return {(copiesToDevice(config.memory) ? 2 * bytes : bytes) + scratch, 0};
    // Managed memory beyond what the card has free can hang it, so it must fit on both sides.
    return {bytes, (copiesToDevice(config.memory) || config.memory == MemoryMode::Unified ? bytes : 0) + scratch};
}

std::optional<std::uint64_t> GpuBackend::freeDeviceMemory() const
{
    // On Tegra the driver's figure leaves out the page cache, which gives way; the host's figure is the true one.
    if (m_device.info().integrated)
        return std::nullopt;
    return m_device.freeMemory();
}

Kernel GpuBackend::kernelFor(const Job& job, const Config& config)
{
    Kernel kernel = m_kernels.load(job.kernel(config.kernelChoice()));
    kernel.dynamicSharedBytes = job.sharedBytes(config.kernelChoice());
    kernel.resources.sharedBytes += kernel.dynamicSharedBytes;
    return kernel;
}

CompiledKernel GpuBackend::compile(const Job& job, const Config& config)
{
    return {kernelFor(job, config).resources, m_kernels.architecture().name(),
            m_kernels.traits(job.kernel(config.kernelChoice()))};
}

void GpuBackend::compileAhead(const Job& job, const std::vector<Config>& configs)
{
    std::vector<KernelSource> sources;
    for (const Config& config : configs) {
        if (config.processor == Processor::Gpu)
            sources.push_back(job.kernel(config.kernelChoice()));
    }
    m_kernels.compileAhead(sources);
}

bool GpuBackend::holdsBuffersFor(const Job& job, const Config& config) const
{
    return m_buffers && m_buffers->layout == job.layout() && m_buffers->kind == BufferKind(m_device, config) &&
           m_buffers->inputs.address() != 0 && m_buffers->output.address() != 0;
}

std::unique_ptr<Executor> GpuBackend::open(const Job& job, const Config& config)
{
    m_device.info().requireMode(config.memory);
    if (!holdsBuffersFor(job, config))
        m_buffers.emplace(m_device, job.layout(), BufferKind(m_device, config));
    return std::make_unique<GpuExecutor>(m_device, &m_timer, kernelFor(job, config), job, config, *m_buffers);
}

void GpuBackend::launchOnce(const PlainLaunch& launch, std::byte* memory, std::size_t bytes,
                            const std::function<KernelArguments(std::uint64_t)>& argumentsFor)
{
    const Driver& driver = m_device.driver();
    Kernel kernel = m_kernels.load(launch.source);
    kernel.dynamicSharedBytes = launch.sharedBytes;
    const DeviceMemory copy = makeDeviceMemory(driver, bytes);
    const Stream stream = makeStream(driver);
    KernelLaunch bound(kernel, launch.grid, launch.block, argumentsFor(copy.get()));
    driver.upload(copy.get(), memory, bytes, stream.get());
    {
        const LaunchWatch watch;
        bound.enqueue(driver, stream.get());
        driver.synchronizeStream(stream.get());
    }
    driver.download(memory, copy.get(), bytes, stream.get());
    driver.synchronizeStream(stream.get());
}

} // namespace jetdyno::cuda
