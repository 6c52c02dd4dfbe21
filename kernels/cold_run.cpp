#include "kernels/cold_run.h"

#include "core/measure/frame.h"
#include "core/measure/launch_watch.h"
#include "core/own/user_job.h"
#include "core/support/clock.h"
#include "kernels/catalogue.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/cuda/gpu_executor.h"

#include <cstdlib>

namespace jetdyno {
namespace {

/// Each buffer gets an allocation of exactly its size. In a frame they share one, where a sanitizer would not see an
/// access stray from one into the next.
void launchOnSeparateBuffers(const cuda::Driver& driver, const cuda::Kernel& kernel, const UserJob& job,
                             const Config& config, const FrameTask& task)
{
    const cuda::Stream stream = cuda::makeStream(driver);
    std::vector<cuda::DeviceMemory> allocations;
    std::vector<std::uint64_t> addresses;
    for (const Buffer& buffer : job.call().buffers()) {
        addresses.push_back(allocations.emplace_back(cuda::makeDeviceMemory(driver, buffer.bytes())).get());
        const SharedImage contents = !isWritten(buffer.role)         ? task.inputs.images.front()
                                     : isUpdatedInPlace(buffer.role) ? task.updated
                                                                     : nullptr;
        if (contents)
            driver.upload(addresses.back(), contents->view().data + job.offsetOf(buffer), buffer.bytes(), stream.get());
    }
    const LaunchWatch watch;
    cuda::KernelLaunch(kernel, gridFor(job, config, job.allRows()), config.block, job.call().arguments(addresses))
        .enqueue(driver, stream.get());
    driver.synchronizeStream(stream.get());
}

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

    if (const auto* userJob = dynamic_cast<const UserJob*>(&job); userJob != nullptr && cold.isSanitized)
        return launchOnSeparateBuffers(driver, kernel, *userJob, config, task);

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
