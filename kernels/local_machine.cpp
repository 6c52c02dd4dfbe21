#include "kernels/local_machine.h"

#include "core/measure/local_runner.h"
#include "kernels/catalogue.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/cuda/gpu_backend.h"

#include <fmt/core.h>

namespace jetdyno {

std::unique_ptr<Runner> openLocalRunner(std::optional<int> gpuIndex)
{
    Machine host = describeHost();
    std::unique_ptr<Backend> gpu;
    try {
        gpu = std::make_unique<cuda::GpuBackend>(gpuIndex.value_or(0));
    } catch (const cuda::Error& error) {
        if (gpuIndex)
            throw InputError(fmt::format("cannot use GPU {}: {}", *gpuIndex, error.what()));
        host.noGpuReason = error.what();
    }
    auto cpu = std::make_unique<CpuBackend>(chosenInstructionSet(), host.cores);
    return std::make_unique<LocalRunner>(builtInWorkloads(), std::move(host), std::move(cpu), std::move(gpu));
}

} // namespace jetdyno
