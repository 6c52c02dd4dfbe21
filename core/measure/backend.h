#pragma once

#include "core/board/machine.h"
#include "core/measure/device_error.h"
#include "core/measure/trial.h"
#include "core/own/code_traits.h"
#include "core/workload/job.h"

#include <memory>

namespace jetdyno {

/// Runs one config of one job, on buffers that it borrows from its backend.
class Executor {
public:
    virtual ~Executor() = default;

    /// The buffers of the job's FrameLayout, as the CPU sees them. The output may move with each allocate().
    virtual std::byte* inputs() = 0;
    virtual std::byte* output() = 0;

    /// Gives up and allocates again whatever processing a frame needs beyond its inputs.
    virtual void allocate() = 0;

    /// Takes the inputs to an output that the CPU can read, and returns only then.
    virtual void process(bool traced) = 0;

    /// Whether process() has phases of its own to trace. Tracing them costs it some microseconds.
    virtual bool hasPhases() const { return false; }
    /// The phases of the last traced process(), counted from its start. Asked outside the timed span.
    virtual Phases tracedPhases() { return {}; }

    /// As Sample::stagesMs, of the same.
    virtual std::vector<double> tracedStages() { return {}; }

    /// As Sample::enqueueMs, of the last process().
    virtual double enqueueMs() const { return 0; }

    /// Times the kernel in a pass of its own, on the data that process() left behind. Unset where process() is
    /// nothing but the kernel.
    virtual std::optional<double> timeKernel(bool flushL2) = 0;

    /// In MHz, counted by a kernel that spins for a moment.
    virtual std::optional<double> measureSmClock() { return std::nullopt; }

    /// Where its threads are now, if it computes on the CPU.
    virtual CoreSet coresInUse() const { return {}; }

    /// Where the kernel writes to a copy of output(), these carry it there and back, untimed.
    virtual void pushOutput() {}
    virtual void pullOutput() {}
    /// Gives the rows that are updated in place their first contents, where the kernel finds them. Untimed.
    virtual void restore(const ImageView& /*updated*/) {}
};

struct MemoryNeed {
    double hostBytes = 0;
    double deviceBytes = 0;
};

struct CompiledKernel {
    KernelResources resources;
    std::string target;
    std::optional<CodeTraits> code = {};
};

struct PlainLaunch {
    KernelSource source;
    Dim2 grid;
    Dim2 block;
    int sharedBytes = 0;
};

/// One processor. It is created, used and destroyed on one thread.
class Backend {
public:
    virtual ~Backend() = default;

    /// Adds what it knows.
    virtual void describe(Machine& machine) const = 0;
    virtual void measureCeilings(Ceilings& ceilings) = 0;

    /// The processor's own sensors, for any one thread to read while the backend lives; empty if it has none.
    virtual SensorSource sensors() { return {}; }

    virtual MemoryNeed memoryNeed(const Job& job, const Config& config) const = 0;
    /// Free memory that the host does not share; unset if there is none such.
    virtual std::optional<std::uint64_t> freeDeviceMemory() const { return std::nullopt; }

    /// Gets the code ready, so that no sample waits for a compiler.
    virtual CompiledKernel compile(const Job& job, const Config& config) = 0;

    /// Does the same for many, at once where it can. What fails here fails again in compile().
    virtual void compileAhead(const Job& /*job*/, const std::vector<Config>& /*configs*/) {}

    /// The buffers outlive the executor, and serve the next one if they suit it. One executor exists at a time.
    virtual std::unique_ptr<Executor> open(const Job& job, const Config& config) = 0;
    virtual void releaseBuffers() = 0;

    /// Copies `memory` to the device, launches once with the arguments for its address there, and copies it back.
    virtual void launchOnce(const PlainLaunch& /*launch*/, std::byte* /*memory*/, std::size_t /*bytes*/,
                            const std::function<KernelArguments(std::uint64_t)>& /*argumentsFor*/)
    {
        throw InputError("only a GPU launches kernels");
    }
};

} // namespace jetdyno
