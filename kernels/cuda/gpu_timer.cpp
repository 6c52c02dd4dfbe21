#include "kernels/cuda/gpu_timer.h"

#include <algorithm>

namespace jetdyno::cuda {
namespace {

/// 2 ms at 2 GHz and 50 ms at a Nano's idle clock: ample for a few launches, and far from any watchdog.
constexpr std::uint64_t longestHoldInCycles = 4'000'000;

} // namespace

GpuTimer::GpuTimer(const Device& device, KernelLibrary& kernels)
    : m_driver(device.driver()),
      // Twice the cache's size, since it need not evict the oldest line first.
      m_flushBytes(std::max<std::size_t>(2 * device.info().l2Bytes, 1)),
      m_flushBuffer(makeDeviceMemory(m_driver, m_flushBytes)),
      m_released(makePinnedMemory(m_driver, sizeof(unsigned), hostMemoryIsMapped)),
      m_hold(kernels.load({harnessFile, "holdStream", {}}), {}, {},
             {mappedAddressOf(m_driver, m_released.get()), longestHoldInCycles}),
      m_start(makeEvent(m_driver)), m_end(makeEvent(m_driver))
{
}

double GpuTimer::time(StreamHandle stream, bool flushL2, const std::function<void()>& enqueue)
{
    auto* released = static_cast<volatile unsigned*>(m_released.get());
    *released = 0;
    if (flushL2)
        m_driver.fill(m_flushBuffer.get(), 0, m_flushBytes, stream);
    m_hold.enqueue(m_driver, stream);
    m_driver.recordEvent(m_start.get(), stream);
    enqueue();
    m_driver.recordEvent(m_end.get(), stream);
    *released = 1;
    m_driver.synchronizeStream(stream);
    return millisecondsBetween(m_driver, m_start, m_end);
}

} // namespace jetdyno::cuda
