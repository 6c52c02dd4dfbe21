#include "core/measure/frame.h"

#include "core/support/clock.h"

#include <cmath>

namespace jetdyno {
namespace {

/// Reads every byte, as whatever consumes the result would.
void readOnce(const std::byte* data, std::size_t bytes)
{
    const auto* values = reinterpret_cast<const std::uint8_t*>(data);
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

} // namespace

Sample takeSample(Executor& executor, const FrameLayout& layout, const ImageSet& inputs, bool allocatePerFrame,
                  bool flushL2)
{
    const Stopwatch clock;
    for (int index = 0; index < layout.inputCount; ++index)
        copyPixels(inputs.images[index]->view(), layout.inputView(executor.inputs(), index));
    const double written = clock.elapsedMs();
    double allocated = written;
    if (allocatePerFrame) {
        executor.allocate();
        allocated = clock.elapsedMs();
    }
    executor.process();
    const double processed = clock.elapsedMs();
    readOnce(executor.output(), layout.outputBytes());
    const double read = clock.elapsedMs();

    Sample sample;
    sample.phases = executor.processPhases();
    for (PhaseSpan& span : sample.phases.spans) {
        if (span.spanMs > 0)
            span.startMs += allocated;
    }
    sample.phases[Phase::Write] = PhaseSpan::between(0, written);
    if (allocatePerFrame)
        sample.phases[Phase::Allocate] = PhaseSpan::between(written, allocated);
    sample.phases[Phase::Read] = PhaseSpan::between(processed, read);
    sample.totalMs = processed - written;
    sample.frameMs = read;

    const std::optional<double> kernelMs = executor.timeKernel(flushL2);
    sample.kernelMs = kernelMs.value_or(processed - allocated);
    if (!kernelMs)
        sample.phases[Phase::Kernel] = PhaseSpan::between(allocated, processed);

    roundToNanoseconds({&sample.kernelMs, &sample.totalMs, &sample.frameMs});
    for (PhaseSpan& span : sample.phases.spans)
        roundToNanoseconds({&span.startMs, &span.spanMs, &span.busyMs});
    return sample;
}

} // namespace jetdyno
