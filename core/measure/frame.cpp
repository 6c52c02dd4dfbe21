#include "core/measure/frame.h"

#include "core/support/units.h"

#include <cmath>

namespace jetdyno {
namespace {

/// Reads every byte, as whatever consumes the result would, unless the subject has a reader of its own.
void readOutput(Executor& executor, const FrameTask& task)
{
    if (task.reader)
        return task.reader(executor.output());
    const auto* values = reinterpret_cast<const std::uint8_t*>(executor.output());
    const std::size_t bytes = task.layout.outputBytes;
    std::uint8_t folded = 0;
#pragma omp simd reduction(^ : folded)
    for (std::size_t index = 0; index < bytes; ++index)
        folded ^= values[index];
    [[maybe_unused]] const volatile std::uint8_t keepsTheLoop = folded;
}

void roundToNanoseconds(std::initializer_list<double*> times)
{
    for (double* milliseconds : times)
        *milliseconds = std::round(*milliseconds * 1e6) / 1e6;
}

/// When each step of a frame ended, from the frame's start.
struct Marks {
    double written = 0;
    double allocated = 0;
    double processed = 0;
    double read = 0;
    /// A duration.
    double enqueueMs = 0;
};

Marks runFrame(Executor& executor, const FrameTask& task, bool traced)
{
    const FrameLayout& layout = task.layout;
    Marks marks;
    const Stopwatch clock;
    for (const BufferContents& contents : task.contents) {
        if (task.isAbandoned())
            throw Cancelled();
        contents.copyTo(layout, layout.buffers[contents.buffer].isWritten() ? executor.output() : executor.inputs());
    }
    marks.allocated = marks.written = clock.elapsedMs();
    if (task.allocatePerFrame) {
        executor.allocate();
        marks.allocated = clock.elapsedMs();
    }
    executor.process(traced);
    marks.processed = clock.elapsedMs();
    readOutput(executor, task);
    marks.read = clock.elapsedMs();
    marks.enqueueMs = executor.enqueueMs();
    return marks;
}

/// From this size on, a frame takes over a millisecond on any GPU, and tracing it costs less than 1%.
constexpr std::size_t bytesThatHideTracing = std::size_t{128} << 20U;

/// `phases` are those of process(), from its start.
Sample assemble(const Marks& marks, const Phases& phases, std::vector<double> stages, std::optional<double> kernelMs,
                bool allocates)
{
    const auto [written, allocated, processed, read, enqueueMs] = marks;
    Sample sample;
    sample.enqueueMs = enqueueMs;
    sample.phases = phases;
    sample.stagesMs = std::move(stages);
    for (double& stage : sample.stagesMs)
        roundToNanoseconds({&stage});
    for (PhaseSpan& span : sample.phases.spans) {
        if (span.spanMs > 0)
            span.startMs += allocated;
    }
    sample.phases[Phase::Write] = PhaseSpan::between(0, written);
    if (allocates)
        sample.phases[Phase::Allocate] = PhaseSpan::between(written, allocated);
    sample.phases[Phase::Read] = PhaseSpan::between(processed, read);
    sample.totalMs = processed - written;
    sample.frameMs = read;
    sample.kernelMs = kernelMs.value_or(processed - allocated);
    if (!kernelMs)
        sample.phases[Phase::Kernel] = PhaseSpan::between(allocated, processed);

    roundToNanoseconds({&sample.kernelMs, &sample.totalMs, &sample.frameMs, &sample.enqueueMs});
    for (PhaseSpan& span : sample.phases.spans)
        roundToNanoseconds({&span.startMs, &span.spanMs, &span.busyMs});
    return sample;
}

} // namespace

Sample takeSample(Executor& executor, const FrameTask& task)
{
    if (std::optional<Sample> sample = executor.sampleElsewhere(task.flushL2)) {
        PhaseSpan& kernel = sample->phases[Phase::Kernel];
        roundToNanoseconds({&sample->kernelMs, &kernel.spanMs, &kernel.busyMs});
        return *sample;
    }
    const FrameLayout& layout = task.layout;
    const bool tracesApart = executor.hasPhases() && layout.inputBytes + layout.outputBytes < bytesThatHideTracing;
    Marks marks = runFrame(executor, task, true);
    const Phases phases = executor.tracedPhases();
    std::vector<double> stages = executor.tracedStages();
    if (tracesApart)
        marks = runFrame(executor, task, false);
    restoreBuffers(executor, task);
    const std::optional<double> kernelMs = executor.timeKernel(task.flushL2);
    // A kernel that writes host memory first takes it out of the CPU's cache. The next frame must pay for that as it
    // would in a real loop, and not find that the pass above has done it.
    if (tracesApart)
        readOutput(executor, task);
    return assemble(marks, phases, std::move(stages), kernelMs, task.allocatePerFrame);
}

Sample takeFrame(Executor& executor, const FrameTask& task)
{
    const Marks marks = runFrame(executor, task, true);
    const Phases phases = executor.tracedPhases();
    std::vector<double> stages = executor.tracedStages();
    return assemble(marks, phases, std::move(stages),
                    executor.hasPhases() ? std::optional(phases[Phase::Kernel].busyMs) : std::nullopt,
                    task.allocatePerFrame);
}

void restoreBuffers(Executor& executor, const FrameTask& task)
{
    for (const BufferContents& contents : task.contents)
        executor.restore(contents);
}

double runPlainFrame(Executor& executor, const FrameTask& task)
{
    const Marks marks = runFrame(executor, task, false);
    return marks.processed - marks.written;
}

} // namespace jetdyno
