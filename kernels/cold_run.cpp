#include "kernels/cold_run.h"

#include "core/measure/frame.h"
#include "core/own/user_job.h"
#include "core/support/clock.h"
#include "kernels/catalogue.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/cuda/gpu_executor.h"

#include <cstdlib>

namespace jetdyno {
namespace {

void runOnGpu(const ColdRequest& cold, int gpuIndex, const Job& job, const FrameTask& task, ColdStart& start)
{
    using namespace cuda;
    const Config& config = cold.request.configs.at(0);
    // The user's own cache of compiled PTX is neither read nor touched.
    ::setenv("CUDA_CACHE_PATH", cold.cacheFolder.c_str(), 1);
    ::setenv("CUDA_CACHE_DISABLE", "0", 1);
    const Device device(gpuIndex);
    const Driver& driver = device.driver();
    start[ColdStep::DriverLoad] = device.startTimes().driverMs;
    start[ColdStep::Context] = device.startTimes().contextMs;

    const Stopwatch loading;
    const Owned<ModuleHandle> module = loadModule(driver, cold.code);
    Kernel kernel = findKernel(driver, module.get(), cold.entry);
    start[ColdStep::ModuleLoad] = loading.elapsedMs();
    kernel.dynamicSharedBytes = job.sharedBytes(config.kernelChoice());

    device.info().requireMode(config.memory);
    const Stopwatch allocating;
    FrameBuffers buffers(device, job.layout(), BufferKind(device, config));
    GpuExecutor executor(device, nullptr, kernel, job, config, buffers);
    start[ColdStep::FirstAllocation] = allocating.elapsedMs();
    if (cold.isSanitized)
        runPlainFrame(executor, task);
    else
        start.runFrames([&] { return runPlainFrame(executor, task); });
}

} // namespace

ColdStart runFromCold(const ColdRequest& cold, std::optional<int> gpuIndex)
{
    const Config& config = cold.request.configs.at(0);
    const InputRecord inputs = cold.request.inputs.record();
    const std::unique_ptr<Job> job =
        workloadOf(config, builtInWorkloads()).plan(inputs.format, inputs.count, config.parameters);
    const auto* userJob = dynamic_cast<const UserJob*>(job.get());
    const PackedFrame frame =
        userJob != nullptr ? userJob->pack(cold.request.inputs) : PackedFrame{cold.request.inputs, nullptr};
    const FrameTask task{job->layout(), frame.inputs,         config.allocatePerFrame,
                         false,         [] { return false; }, frame.updated};
    ColdStart start;
    start.code = cold.form;
    if (config.processor == Processor::Gpu) {
        runOnGpu(cold, gpuIndex.value_or(0), *job, task, start);
        return start;
    }
    CpuBackend cpu(chosenInstructionSet(), config.threads);
    cpu.compile(*job, config);
    const Stopwatch allocating;
    const std::unique_ptr<Executor> executor = cpu.open(*job, config);
    start[ColdStep::FirstAllocation] = allocating.elapsedMs();
    start.runFrames([&] { return runPlainFrame(*executor, task); });
    return start;
}

} // namespace jetdyno
