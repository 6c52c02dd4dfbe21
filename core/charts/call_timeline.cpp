#include "core/charts/call_timeline.h"

#include "core/support/lists.h"
#include "core/support/units.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <utility>

namespace jetdyno {
namespace {

constexpr std::size_t spansPerTotal = 16;

std::string formatNs(std::int64_t nanoseconds)
{
    return formatDuration(static_cast<double>(nanoseconds) / 1e6);
}

std::vector<SensorLane> sensorLanesOf(const std::vector<Reading>& readings)
{
    // A scale is never stretched over less than this, so that a steady value looks steady.
    constexpr std::array<std::pair<Quantity, double>, 7> narrowest{{{Quantity::GpuClock, 200},
                                                                    {Quantity::GpuLoad, 50},
                                                                    {Quantity::CpuLoad, 50},
                                                                    {Quantity::Power, 1},
                                                                    {Quantity::GpuTemperature, 5},
                                                                    {Quantity::MemoryClock, 200},
                                                                    {Quantity::CpuClock, 200}}};
    std::vector<SensorLane> lanes;
    for (const auto& [quantity, least] : narrowest) {
        SensorLane lane{quantity, {}, {HUGE_VAL, -HUGE_VAL}};
        for (const Reading& reading : readings) {
            if (const auto value = reading.values.find({quantity}); value != reading.values.end()) {
                lane.points.push_back({reading.atMs * 1e6, value->second});
                lane.scale = {std::min(lane.scale.low, value->second), std::max(lane.scale.high, value->second)};
            }
        }
        if (lane.points.empty())
            continue;
        std::stable_sort(lane.points.begin(), lane.points.end(), [](Point a, Point b) { return a.x < b.x; });
        const double margin = std::max(least - (lane.scale.high - lane.scale.low), 0.0) / 2;
        lane.scale = {lane.scale.low - margin, lane.scale.high + margin};
        lanes.push_back(std::move(lane));
    }
    return lanes;
}

} // namespace

Activity activityOf(const Operation& operation)
{
    switch (operation.kind) {
    case CallKind::Launch:
    case CallKind::Graph:
        return Activity::Compute;
    case CallKind::Copy:
    case CallKind::Memset:
        return operation.direction == CopyDirection::Upload     ? Activity::Upload
               : operation.direction == CopyDirection::Download ? Activity::Download
                                                                : Activity::OtherCopy;
    case CallKind::Allocate:
    case CallKind::Free:
        return Activity::Allocation;
    case CallKind::Wait:
        return Activity::Waiting;
    default:
        return Activity::Other;
    }
}

SeriesStyle styleOf(Activity activity)
{
    // In the order of Activity, and in the colours that the chart of a trial's phases has for the same things.
    const std::array<SeriesStyle, Names<Activity>::all.size()> styles{{{Processor::Gpu},
                                                                       {Phase::Upload},
                                                                       {Phase::Download},
                                                                       {Processor::Gpu, 2},
                                                                       {Phase::Allocate},
                                                                       {Phase::Write},
                                                                       {Phase::Read}}};
    return styles.at(static_cast<std::size_t>(activity));
}

CallLane::CallLane(std::string title, Processor processor, std::vector<Span> spans)
    : m_title(std::move(title)), m_processor(processor), m_spans(std::move(spans))
{
    const auto byStart = [](const Span& left, const Span& right) { return left.startNs < right.startNs; };
    if (!std::is_sorted(m_spans.begin(), m_spans.end(), byStart))
        std::stable_sort(m_spans.begin(), m_spans.end(), byStart);
    ActivityTimes total{};
    m_totals.push_back(total);
    for (std::size_t index = 0; index < m_spans.size(); ++index) {
        Span& span = m_spans[index];
        // Without overlaps the ends are in order too, which the searches rely on.
        span.startNs = index == 0 ? span.startNs : std::max(span.startNs, m_spans[index - 1].endNs);
        span.endNs = std::max(span.endNs, span.startNs);
        total[static_cast<std::size_t>(span.activity)] += span.endNs - span.startNs;
        m_present[static_cast<std::size_t>(span.activity)] = true;
        if ((index + 1) % spansPerTotal == 0)
            m_totals.push_back(total);
    }
}

CallLane::ActivityTimes CallLane::timesBefore(std::size_t span) const
{
    ActivityTimes times = m_totals[span / spansPerTotal];
    for (std::size_t index = span - span % spansPerTotal; index < span; ++index)
        times[static_cast<std::size_t>(m_spans[index].activity)] += m_spans[index].endNs - m_spans[index].startNs;
    return times;
}

std::size_t CallLane::firstEndingFrom(double atNs) const
{
    const auto endsBefore = [&](const Span& span) { return static_cast<double>(span.endNs) < atNs; };
    return static_cast<std::size_t>(std::partition_point(m_spans.begin(), m_spans.end(), endsBefore) - m_spans.begin());
}

void CallLane::addColumn(std::vector<LaneBar>& bars, double column, double columnNs, std::size_t first,
                         std::size_t end) const
{
    // However short a call is, it must be seen.
    constexpr double lowest = 0.2;
    ActivityTimes times = timesBefore(end);
    const ActivityTimes before = timesBefore(first);
    std::transform(times.begin(), times.end(), before.begin(), times.begin(), std::minus<>());
    ++times[static_cast<std::size_t>(m_spans[first].activity)];
    const auto busyNs = static_cast<double>(std::accumulate(times.begin(), times.end(), std::int64_t{0}));
    const double heightPerNs = std::clamp(busyNs / columnNs, lowest, 1.0) / busyNs;
    double height = 0;
    for (std::size_t activity = 0; activity < times.size(); ++activity) {
        const double top = height + heightPerNs * static_cast<double>(times[activity]);
        if (times[activity] > 0)
            bars.push_back({{column, column + 1}, {std::exchange(height, top), top}, static_cast<Activity>(activity)});
    }
}

std::vector<LaneBar> CallLane::bars(const Interval& shownNs, int columns) const
{
    std::vector<LaneBar> all;
    const double columnNs = (shownNs.high - shownNs.low) / columns;
    if (columns < 1 || !(columnNs > 0))
        return all;
    const auto xOf = [&](std::int64_t atNs) {
        return std::max((static_cast<double>(atNs) - shownNs.low) / columnNs, 0.0);
    };
    const auto isWide = [&](const Span& span) { return static_cast<double>(span.endNs - span.startNs) >= columnNs; };
    for (std::size_t index = firstEndingFrom(shownNs.low); index < m_spans.size();) {
        const Span& span = m_spans[index];
        const double left = xOf(span.startNs);
        if (left >= columns)
            break;
        if (isWide(span)) {
            all.push_back({{left, std::min<double>(xOf(span.endNs), columns)}, {0, 1}, span.activity, span.call});
            ++index;
            continue;
        }
        const double column = std::floor(left);
        const auto next = std::partition_point(m_spans.begin() + static_cast<std::ptrdiff_t>(index) + 1, m_spans.end(),
                                               [&](const Span& each) { return xOf(each.startNs) < column + 1; });
        // Only the last that begins in a column can be wider than that.
        const std::size_t end = static_cast<std::size_t>(next - m_spans.begin()) - (isWide(*(next - 1)) ? 1 : 0);
        addColumn(all, column, columnNs, index, end);
        index = end;
    }
    return all;
}

std::optional<std::size_t> CallLane::callNear(double atNs, double reachNs) const
{
    const std::size_t next = firstEndingFrom(atNs);
    const double ahead = next < m_spans.size() ? static_cast<double>(m_spans[next].startNs) - atNs : HUGE_VAL;
    const double behind = next > 0 ? atNs - static_cast<double>(m_spans[next - 1].endNs) : HUGE_VAL;
    if (std::min(ahead, behind) > reachNs)
        return std::nullopt;
    return m_spans[ahead <= behind ? next : next - 1].call;
}

double SensorLane::valueAt(double atNs) const
{
    return (std::partition_point(points.begin() + 1, points.end(), [&](Point point) { return point.x <= atNs; }) - 1)
        ->y;
}

CallTimeline timelineOf(const Recording& recording)
{
    std::vector<std::vector<CallLane::Span>> threads(recording.threads.size());
    std::vector<std::vector<CallLane::Span>> streams(recording.streams.size());
    std::int64_t endNs = std::max<std::int64_t>(recording.durationNs, 1);
    for (std::uint32_t index = 0; index < recording.calls.size(); ++index) {
        const RecordedCall& call = recording.calls[index];
        const Operation& operation = recording.operationOf(call);
        const Activity activity = activityOf(operation);
        threads.at(static_cast<std::size_t>(operation.thread)).push_back({call.startNs, call.endNs(), index, activity});
        if (call.gpuNs > 0 && operation.stream >= 0)
            streams.at(static_cast<std::size_t>(operation.stream))
                .push_back({call.gpuStartNs, call.gpuEndNs(), index, activity});
        endNs = std::max({endNs, call.endNs(), call.gpuEndNs()});
    }
    CallTimeline timeline{{}, sensorLanesOf(recording.readings), {0, static_cast<double>(endNs)}};
    for (std::size_t index = 0; index < threads.size(); ++index) {
        if (!threads[index].empty())
            timeline.lanes.emplace_back(recording.threadName(static_cast<int>(index)), Processor::Cpu,
                                        std::move(threads[index]));
    }
    for (std::size_t index = 0; index < streams.size(); ++index) {
        if (!streams[index].empty())
            timeline.lanes.emplace_back(recording.streamName(static_cast<int>(index)), Processor::Gpu,
                                        std::move(streams[index]));
    }
    return timeline;
}

std::string describeCall(const Recording& recording, std::size_t call)
{
    const RecordedCall& times = recording.calls.at(call);
    const Operation& operation = recording.operationOf(times);
    std::vector lines{recording.titleOf(operation)};
    if (operation.kernel >= 0)
        lines.push_back(
            fmt::format("Block {}, grid {}", toText(operation.geometry.block), toText(operation.geometry.grid)));
    if (operation.memory != MemoryKind::None)
        lines.push_back("Memory: " + nameOf(operation.memory));
    lines.push_back(fmt::format("{} in {} on {}", formatNs(times.durationNs), operation.function,
                                recording.threadName(operation.thread)));
    if (times.gpuNs > 0)
        lines.push_back(fmt::format("{} on the GPU, from {} after the call began", formatNs(times.gpuNs),
                                    formatNs(std::max<std::int64_t>(times.gpuStartNs - times.startNs, 0))));
    if (!operation.error.empty())
        lines.push_back("Failed: " + operation.error);
    if (operation.site >= 0)
        lines.push_back("Called from " + describe(recording.sites.at(static_cast<std::size_t>(operation.site))));
    return join(lines, "\n");
}

} // namespace jetdyno
