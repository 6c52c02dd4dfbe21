#pragma once

#include "core/measure/backend.h"
#include "kernels/cuda/frame_buffer.h"
#include "kernels/cuda/gpu_timer.h"
#include "kernels/cuda/nvml.h"

namespace jetdyno::cuda {

class GpuBackend : public Backend {
public:
    /// Throws Error when the driver, that GPU or the compiler is missing.
    explicit GpuBackend(int index) : m_device(index), m_kernels(m_device), m_timer(m_device, m_kernels) {}

    void describe(Machine& machine) const override;
    void measureCeilings(Ceilings& ceilings) override;
    SensorSource sensors() override;
    MemoryNeed memoryNeed(const Job& job, const Config& config) const override;
    std::optional<std::uint64_t> freeDeviceMemory() const override;
    CompiledKernel compile(const Job& job, const Config& config) override;
    void compileAhead(const Job& job, const std::vector<Config>& configs) override;
    std::unique_ptr<Executor> open(const Job& job, const Config& config) override;
    void releaseBuffers() override { m_buffers.reset(); }
    void launchOnce(const PlainLaunch& launch, std::byte* memory, std::size_t bytes,
                    const std::function<KernelArguments(std::uint64_t)>& argumentsFor) override;

    KernelBuild build(const KernelSource& source) { return m_kernels.build(source); }

private:
    Kernel kernelFor(const Job& job, const Config& config);
    bool holdsBuffersFor(const Job& job, const Config& config) const;

    Device m_device;
    KernelLibrary m_kernels;
    GpuTimer m_timer;
    std::optional<FrameBuffers> m_buffers;
    std::unique_ptr<Nvml> m_nvml;
};

} // namespace jetdyno::cuda
