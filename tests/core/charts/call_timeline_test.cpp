#include "core/charts/call_timeline.h"

#include <gtest/gtest.h>

namespace jetdyno::test {
namespace {

/// In each microsecond, a kernel of 500 ns and an upload of 250 ns.
CallLane steadyLane(std::uint32_t microseconds)
{
    std::vector<CallLane::Span> spans;
    for (std::uint32_t index = 0; index < microseconds; ++index) {
        const std::int64_t startNs = std::int64_t{1000} * index;
        spans.push_back({startNs, startNs + 500, 2 * index, Activity::Compute});
        spans.push_back({startNs + 500, startNs + 750, 2 * index + 1, Activity::Upload});
    }
    return {"stream", Processor::Gpu, std::move(spans)};
}

TEST(CallTimeline, AMillionCallsBecomeEachColumnsShares)
{
    const std::vector<LaneBar> bars = steadyLane(500'000).bars({0, 5e8}, 1000);
    ASSERT_EQ(bars.size(), 2000U);
    for (const LaneBar& bar : bars) {
        EXPECT_FALSE(bar.call);
        EXPECT_NEAR(bar.y.low, bar.activity == Activity::Compute ? 0 : 0.5, 1e-4);
        EXPECT_NEAR(bar.y.high, bar.activity == Activity::Compute ? 0.5 : 0.75, 1e-4);
    }
}

TEST(CallTimeline, WideCallsAreDrawnOneByOneAndCutToTheView)
{
    const std::vector<LaneBar> bars = steadyLane(100).bars({7250, 8250}, 100);
    ASSERT_EQ(bars.size(), 3U);
    EXPECT_EQ(bars[0].call, 14U);
    EXPECT_EQ(std::pair(bars[0].x.low, bars[0].x.high), std::pair(0.0, 25.0));
    EXPECT_EQ(std::pair(bars[2].x.low, bars[2].x.high), std::pair(75.0, 100.0));
}

TEST(CallTimeline, ACallOfNoLengthIsStillSeenAndFound)
{
    const CallLane lane("thread", Processor::Cpu, {{5000, 5000, 7, Activity::Waiting}});
    const std::vector<LaneBar> bars = lane.bars({0, 10'000}, 10);
    ASSERT_EQ(bars.size(), 1U);
    EXPECT_GT(bars[0].y.high, 0.1);
    EXPECT_EQ(lane.callNear(5100, 200), 7U);
    EXPECT_FALSE(lane.callNear(5300, 200));
    EXPECT_TRUE(lane.bars({0, 0}, 10).empty());
}

TEST(CallTimeline, OverlappingCallsInAnyOrderHideNoLaterOne)
{
    const CallLane lane(
        "stream", Processor::Gpu,
        {{900, 1000, 2, Activity::Upload}, {0, 800, 0, Activity::Compute}, {100, 200, 1, Activity::Compute}});
    EXPECT_EQ(lane.callNear(500, 0), 0U);
    EXPECT_EQ(lane.callNear(950, 0), 2U);
}

TEST(CallTimeline, ThreadsAndStreamsWithWorkGetLanes)
{
    Recording recording;
    recording.threads = {{0, 0}, {0, 1}};
    recording.streams = {{0, 0}, {0, 1}};
    recording.operations = {{"cuMemsetD8Async", CallKind::Memset, 1, 1}, {"cuStreamSynchronize", CallKind::Wait, 0, 0}};
    recording.calls = {{0, 10, 5, 0, 20, 100}, {1, 30, 60}};
    recording.readings = {{0, {{{Quantity::Power}, 7}}}, {1, {{{Quantity::Power}, 9}}}};
    const CallTimeline timeline = timelineOf(recording);
    ASSERT_EQ(timeline.lanes.size(), 3U);
    EXPECT_EQ(timeline.lanes[2].title(), "stream 1");
    EXPECT_EQ(timeline.wholeNs.high, 120);
    EXPECT_EQ(timeline.sensors.at(0).valueAt(5e5), 7);
    EXPECT_EQ(timeline.sensors.at(0).valueAt(2e6), 9);
}

} // namespace
} // namespace jetdyno::test
