#include "kernels/cuda/gpu_executor.h"

#include "core/measure/launch_watch.h"
#include "core/support/clock.h"
#include "core/support/text.h"

#include <algorithm>

namespace jetdyno::cuda {

GpuExecutor::GpuExecutor(const Device& device, GpuTimer* timer, const Kernel& kernel, const Job& job, Config config,
                         FrameBuffers& buffers)
    : m_device(device), m_driver(device.driver()), m_timer(timer), m_job(job), m_config(std::move(config)),
      m_kernels(findStepKernels(m_driver, kernel, stepsFor(job, m_config, {}, job.allRows()))), m_buffers(buffers)
{
    for (int index = 0; index < streamCountOf(m_config); ++index)
        m_streams.push_back(makeStream(m_driver));
    for (const BandPlan& band : planBands(job, m_config)) {
        m_bands.push_back({band, m_streams[m_bands.size() % m_streams.size()].get(), makeEvent(m_driver),
                           makeEvent(m_driver), makeEvent(m_driver), makeEvent(m_driver)});
    }
    findStageEnds();
    bindLaunches();
}

GpuExecutor::~GpuExecutor()
{
    // After an error, work may still be using the buffers that the next executor gets.
    m_driver.synchronizeContext.attempt();
}

void GpuExecutor::findStageEnds()
{
    for (const std::string& stage : m_job.stages()) {
        const std::string mainEntry = m_job.kernel(m_config.kernelChoice()).entry;
        const std::vector<Step> steps = stepsFor(m_job, m_config, {}, m_job.allRows());
        const auto last = std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) {
            return startsWith(step.entry.empty() ? mainEntry : step.entry, stage);
        });
        if (last != steps.rend())
            m_stageEnds[steps.rend() - last - 1] = makeEvent(m_driver);
    }
}

void GpuExecutor::enqueueLaunches(std::size_t index, bool traced)
{
    StreamHandle stream = m_bands[index].stream;
    const Stopwatch clock;
    m_launches[index].enqueue(stream, [&](std::size_t step) {
        if (traced && m_stageEnds.count(step) > 0)
            m_driver.recordEvent(m_stageEnds.at(step).get(), stream);
    });
    m_enqueueMs += clock.elapsedMs();
}

std::vector<double> GpuExecutor::tracedStages()
{
    std::vector<double> times;
    const Event* start = movesData() ? &m_bands.front().uploaded : &m_bands.front().started;
    for (const auto& [step, end] : m_stageEnds)
        times.push_back(millisecondsBetween(m_driver, *std::exchange(start, &end), end));
    return times;
}

void GpuExecutor::addLaunches(RowRange rows)
{
    const DeviceFrame frame{m_buffers.inputs.address(), m_buffers.output.address(), m_scratch.get()};
    m_launches.emplace_back(m_driver, m_kernels, stepsFor(m_job, m_config, frame, rows));
    if (m_config.variant == graphVariant)
        m_launches.back().recordAsGraph(m_streams.front().get());
}

void GpuExecutor::bindLaunches()
{
    m_launches.clear();
    m_scratch.reset();
    if (const std::size_t bytes = m_job.scratchBytes(m_config.kernelChoice()); bytes > 0)
        m_scratch = makeDeviceMemory(m_driver, bytes);
    for (const Band& band : m_bands)
        addLaunches(band.outputRows);
}

void GpuExecutor::allocate()
{
    m_buffers.inputs.renewGpuAccess();
    m_buffers.output.renewGpuAccess();
    // What is updated in place has been written already.
    if (m_buffers.layout.updatedRows == 0)
        m_buffers.output.renewSharedMemory();
    bindLaunches();
}

void GpuExecutor::process(bool traced)
{
    const LaunchWatch watch;
    m_enqueueMs = 0;
    // With a halo, a band reads rows that earlier bands uploaded on other streams.
    const bool sharesRows = m_bands.size() > 1 && m_job.haloRows() > 0;
    for (std::size_t index = 0; index < m_bands.size(); ++index) {
        const Band& band = m_bands[index];
        const auto recordIf = [&](bool wanted, const Event& event) {
            if (wanted)
                m_driver.recordEvent(event.get(), band.stream);
        };
        if (sharesRows && index > 0)
            m_driver.waitForEvent(band.stream, m_bands[index - 1].uploaded.get(), 0);
        recordIf(traced, band.started);
        if (movesData()) {
            enqueueUpload(band);
            recordIf(traced || sharesRows, band.uploaded);
        }
        enqueueLaunches(index, traced);
        recordIf(traced, band.computed);
        if (movesData()) {
            enqueueDownload(band);
            recordIf(traced, band.downloaded);
        }
    }
    for (const Stream& stream : m_streams)
        m_driver.synchronizeStream(stream.get());
}

void GpuExecutor::enqueueUpload(const Band& band)
{
    if (m_config.memory == MemoryMode::Unified)
        return handManagedMemoryToGpu(band.stream);
    const FrameLayout& layout = m_buffers.layout;
    const FrameBuffer& buffer = m_buffers.inputs;
    if (layout.updatedRows > 0)
        m_driver.upload(m_buffers.output.address(), output(), layout.updatedBytes(), band.stream);
    if (band.uploadRows.count() == layout.input.height && layout.inputCount > 0)
        return m_driver.upload(buffer.address(), buffer.host(), buffer.size(), band.stream);
    const std::size_t bytes = layout.inputPitch() * band.uploadRows.count();
    // Each call leaves the link idle for some microseconds, so one takes the band of every image.
    if (layout.inputCount > 1 && bytes > 0 && layout.inputStride() <= widestPitch) {
        const std::size_t offset = layout.inputPitch() * band.uploadRows.begin;
        const StridedUpload copy(buffer.address() + offset, buffer.host() + offset, layout.inputStride(), bytes,
                                 layout.inputCount);
        return m_driver.uploadStrided(&copy, band.stream);
    }
    for (int image = 0; image < layout.inputCount && bytes > 0; ++image) {
        const std::size_t offset = layout.inputStride() * image + layout.inputPitch() * band.uploadRows.begin;
        m_driver.upload(buffer.address() + offset, buffer.host() + offset, bytes, band.stream);
    }
}

void GpuExecutor::enqueueDownload(const Band& band)
{
    if (m_config.memory == MemoryMode::Unified)
        return handManagedMemoryToCpu(band.stream);
    if (m_buffers.layout.list)
        return downloadList(*m_buffers.layout.list, band.stream);
    const std::size_t pitch = m_buffers.layout.outputPitch();
    const std::size_t offset = pitch * band.outputRows.begin;
    m_driver.download(output() + offset, m_buffers.output.address() + offset, pitch * band.outputRows.count(),
                      band.stream);
}

/// How much there is to fetch is known only once the count has arrived.
void GpuExecutor::downloadList(const CountedList& list, StreamHandle stream)
{
    m_driver.download(output(), m_buffers.output.address(), sizeof(std::uint32_t), stream);
    m_driver.synchronizeStream(stream);
    for (const auto& [offset, bytes] : list.usedParts(output()))
        m_driver.download(output() + offset, m_buffers.output.address() + offset, bytes, stream);
}

void GpuExecutor::handManagedMemoryToGpu(StreamHandle stream)
{
    for (const FrameBuffer* buffer : {&m_buffers.inputs, &m_buffers.output}) {
        if (m_device.hasConcurrentManagedAccess())
            m_driver.prefetch(buffer->address(), buffer->size(), m_device.handle(), stream);
        else
            m_driver.attach(stream, buffer->address(), 0, Attach::Global);
    }
}

void GpuExecutor::handManagedMemoryToCpu(StreamHandle stream)
{
    if (m_device.hasConcurrentManagedAccess())
        return m_driver.prefetch(m_buffers.output.address(), m_buffers.output.size(), cpuAsDevice, stream);
    for (const FrameBuffer* buffer : {&m_buffers.inputs, &m_buffers.output})
        m_driver.attach(stream, buffer->address(), 0, Attach::Host);
}

Phases GpuExecutor::tracedPhases()
{
    Phases phases;
    const auto record = [&](Phase phase, Event Band::*from, Event Band::*to) {
        const auto at = [&](const Event& event) {
            return millisecondsBetween(m_driver, m_bands.front().started, event);
        };
        std::vector<std::pair<double, double>> pieces;
        for (const Band& band : m_bands)
            pieces.emplace_back(at(band.*from), at(band.*to));
        std::sort(pieces.begin(), pieces.end());
        // A band's piece includes its wait for the engine, which an earlier piece already counts.
        PhaseSpan& span = phases[phase];
        double end = span.startMs = pieces.front().first;
        for (const auto& [pieceStart, pieceEnd] : pieces) {
            span.busyMs += std::max(pieceEnd - std::max(pieceStart, end), 0.0);
            end = std::max(end, pieceEnd);
        }
        span.spanMs = end - span.startMs;
    };
    record(Phase::Kernel, movesData() ? &Band::uploaded : &Band::started, &Band::computed);
    if (movesData()) {
        record(Phase::Upload, &Band::started, &Band::uploaded);
        record(Phase::Download, &Band::computed, &Band::downloaded);
    }
    return phases;
}

std::optional<double> GpuExecutor::timeKernel(bool flushL2)
{
    const LaunchWatch watch;
    // Only now, so that a frame which allocates does not pay for it.
    if (m_bands.size() > 1 && m_launches.size() == m_bands.size())
        addLaunches(m_job.allRows());
    StreamHandle stream = m_streams.front().get();
    // Paged memory is made resident for this pass even without hints, and handed back so that the next frame finds
    // the output where the CPU's read left it.
    const bool handsOver =
        m_config.memory == MemoryMode::Unified && (m_config.hints || m_device.hasConcurrentManagedAccess());
    if (handsOver) {
        handManagedMemoryToGpu(stream);
        m_driver.synchronizeStream(stream);
    }
    const double milliseconds = m_timer->time(stream, flushL2, [&] { m_launches.back().enqueue(stream); });
    if (handsOver) {
        handManagedMemoryToCpu(stream);
        m_driver.synchronizeStream(stream);
    }
    return milliseconds;
}

void GpuExecutor::restore(const ImageView& updated)
{
    if (!copiesToDevice(m_config.memory))
        return copyPixels(updated, m_buffers.layout.outputView(output()));
    // Past the host's copy, which holds the frame's result until that has been checked.
    m_driver.upload(m_buffers.output.address(), updated.data, updated.format.bytes(), m_streams.front().get());
    m_driver.synchronizeStream(m_streams.front().get());
}

void GpuExecutor::pushOutput()
{
    if (!copiesToDevice(m_config.memory))
        return;
    m_driver.upload(m_buffers.output.address(), output(), m_buffers.output.size(), m_streams.front().get());
    m_driver.synchronizeStream(m_streams.front().get());
}

void GpuExecutor::pullOutput()
{
    if (!copiesToDevice(m_config.memory))
        return;
    m_driver.download(output(), m_buffers.output.address(), m_buffers.output.size(), m_streams.front().get());
    m_driver.synchronizeStream(m_streams.front().get());
}

} // namespace jetdyno::cuda
