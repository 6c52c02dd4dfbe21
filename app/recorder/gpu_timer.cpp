#include "gpu_timer.h"

#include "real_driver.h"

#include <algorithm>
#include <limits>

namespace jetdyno::recorder {
namespace {

/// The driver's queue fills up long before this, and holds the program back.
constexpr std::size_t mostPending = 8192;

std::int64_t toNanoseconds(float milliseconds)
{
    return static_cast<std::int64_t>(static_cast<double>(milliseconds) * 1e6);
}

} // namespace

GpuTimer::Pair GpuTimer::take()
{
    if (m_isAbandoned.exchange(false))
        forget();
    Pair pair;
    pair.generation = m_generation;
    if (m_pending >= mostPending || driver().currentContext(&pair.context) != 0 || pair.context == 0)
        return {};
    Context& context = m_contexts[pair.context];
    if (context.clock == 0)
        context.clock = static_cast<std::uint8_t>(m_clocks++ % 255 + 1);
    while (context.spare.size() < 2) {
        Word event = 0;
        if (driver().createEvent(&event, 0) != 0)
            return {};
        context.spare.push_back(event);
    }
    for (Word* event : {&pair.start, &pair.end}) {
        *event = context.spare.back();
        context.spare.pop_back();
    }
    return pair;
}

void GpuTimer::giveBack(const Pair& pair, bool isRecorded, std::uint64_t call)
{
    if (pair.start == 0 || pair.generation != m_generation)
        return;
    Context& context = m_contexts[pair.context];
    if (isRecorded) {
        context.timed.push_back({pair.start, pair.end, call});
        ++m_pending;
    } else {
        context.spare.insert(context.spare.end(), {pair.start, pair.end});
    }
}

bool GpuTimer::collectOldest(Context& context)
{
    // A float holds this many milliseconds to some tens of nanoseconds.
    constexpr float longestReachMs = 200;
    const Timed timed = context.timed.front();
    float tookMs = 0;
    float sinceMs = 0;
    Status status = driver().elapsedTime(&tookMs, timed.start, timed.end);
    if (status == notReady)
        return false;
    if (status == 0 && context.reference != 0)
        status = driver().elapsedTime(&sinceMs, context.reference, timed.start);
    context.timed.pop_front();
    --m_pending;
    const std::int64_t startNs = context.referenceNs + toNanoseconds(sinceMs);
    if (LoggedCall* call = status == 0 ? m_log.find(timed.call) : nullptr) {
        const std::int64_t tookNs = std::max<std::int64_t>(toNanoseconds(tookMs), 0);
        call->isLong = tookNs > std::numeric_limits<std::uint32_t>::max() ? 1 : 0;
        call->gpuTicks = static_cast<std::uint32_t>(call->isLong != 0 ? tookNs / 1000 : tookNs);
        call->gpuStartNs = startNs;
        call->clock = context.clock;
    }
    Word unused = timed.start;
    if (status == 0 && (context.reference == 0 || sinceMs > longestReachMs)) {
        std::swap(unused, context.reference);
        context.referenceNs = startNs;
    }
    if (unused != 0)
        context.spare.push_back(unused);
    context.spare.push_back(timed.end);
    return true;
}

void GpuTimer::collect()
{
    if (m_isAbandoned.exchange(false))
        forget();
    for (auto& [handle, context] : m_contexts) {
        while (!context.timed.empty() && collectOldest(context)) {
        }
    }
}

void GpuTimer::release()
{
    collect();
    for (auto& [handle, context] : m_contexts) {
        for (const Timed& timed : context.timed)
            context.spare.insert(context.spare.end(), {timed.start, timed.end});
        if (context.reference != 0)
            context.spare.push_back(context.reference);
        for (const Word event : context.spare)
            driver().destroyEvent(event);
    }
    forget();
}

void GpuTimer::forget()
{
    m_contexts.clear();
    m_pending = 0;
    ++m_generation;
}

} // namespace jetdyno::recorder
