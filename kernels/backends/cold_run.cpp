#include "core/measure/frame.h"
#include "core/measure/launch_watch.h"
#include "kernels/backends/cpu/cpu_backend.h"
#include "kernels/backends/cuda/gpu_executor.h"
#include "kernels/catalogue.h"
#include "kernels/local_machine.h"

namespace jetdyno {
namespace {

/// Each buffer gets an allocation of exactly its size. In a frame they share one, where a sanitizer would not see an
/// access stray from one into the next.
void launchOnSeparateBuffers(const cuda::Device& device, const cuda::FindKernel& find, const GpuImplementation& gpu,
                             const FrameTask& task)
{
    const FrameLayout& layout = task.layout;
    std::vector<std::byte> inputs(layout.inputBytes);
    std::vector<std::byte> updated(layout.updatedBytes);
    for (const BufferContents& contents : task.contents)
        contents.copyTo(layout, (layout.buffers[contents.buffer].isWritten() ? updated : inputs).data());

    const cuda::Driver& driver = device.driver();
    cuda::StreamHandle stream = device.stream();
    std::vector<cuda::DeviceMemory> allocations;
    const auto allocate = [&](std::size_t bytes) {
        return allocations.emplace_back(cuda::makeDeviceMemory(driver, bytes)).get();
    };
    DeviceAddresses addresses{{}, gpu.scratchBytes > 0 ? allocate(gpu.scratchBytes) : 0};
    for (const Buffer& buffer : layout.buffers) {
        addresses.buffers.push_back(allocate(buffer.bytes()));
        if (buffer.role != BufferRole::Output)
            driver.upload(addresses.buffers.back(), (buffer.isWritten() ? updated : inputs).data() + buffer.offset,
                          buffer.bytes(), stream);
    }
    driver.synchronizeStream(stream);

    const LaunchWatch watch;
    cuda::LaunchSequence launches(driver, gpu, find);
    launches.bind(addresses, stream);
    launches.enqueueAfterUpload(stream);
    launches.enqueue(stream);
    driver.synchronizeStream(stream);
}

void runOnGpu(const ColdRequest& cold, int gpuIndex, const Subject& subject, const FrameTask& task, ColdStart& start)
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

    const GpuImplementation gpu = subject.onGpu(config);
    const Stopwatch loading;
    const Owned<ModuleHandle> module = loadModule(driver, cold.code);
    const FindKernel find = [&](const KernelSource& source) {
        return findKernel(driver, module.get(), source.entry, cold.entries);
    };
    find(gpu.mainLaunch().code);
    start[ColdStep::ModuleLoad] = loading.elapsedMs();
    // A streamed frame has launches of its own for each band, which are worth checking as they are.
    if (cold.isSanitized && config.memory != MemoryMode::Streamed)
        return launchOnSeparateBuffers(device, find, gpu, task);

    device.info().requireMode(config.memory);
    const Stopwatch allocating;
    FrameBuffers buffers(device, subject.frameLayout(), BufferKind(device, config));
    GpuExecutor executor(device, nullptr, find, subject, config, buffers);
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
    const std::unique_ptr<Subject> subject = subjectOf(config, cold.request.inputs.record(), builtInWorkloads());
    const FrameContents contents = subject->contentsFor(cold.request.inputs);
    const FrameTask task{subject->frameLayout(), contents, config.allocatePerFrame, false, [] { return false; }};
    ColdStart start;
    start.code = cold.form;
    if (config.processor == Processor::Gpu) {
        runOnGpu(cold, gpuIndex.value_or(0), *subject, task, start);
        return start;
    }
    CpuBackend cpu(chosenInstructionSet(), config.threads);
    cpu.compile(*subject, config);
    const Stopwatch allocating;
    const std::unique_ptr<Executor> executor = cpu.open(*subject, config);
    start[ColdStep::FirstAllocation] = allocating.elapsedMs();
    start.runFrames([&] { return runPlainFrame(*executor, task); });
    return start;
}

} // namespace jetdyno
