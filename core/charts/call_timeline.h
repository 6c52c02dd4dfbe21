#pragma once

#include "core/charts/chart.h"
#include "core/trial/recording.h"

/// A recording laid out in lanes, so that drawing any stretch of it costs by the pixel and not by the call.
namespace jetdyno {

/// What the timeline tells apart by colour. `Compute` is a kernel or a graph on a stream, and its launch on a thread.
enum class Activity { Compute, Upload, Download, OtherCopy, Allocation, Waiting, Other };

template <>
struct Names<Activity> {
    static constexpr const char* kind = "activity";
    static constexpr std::array all{"kernel", "upload", "download", "copy or memset", "allocation", "waiting", "other"};
};

Activity activityOf(const Operation& operation);
SeriesStyle styleOf(Activity activity);

/// One call, or one activity's share of a pixel column whose calls are too short to draw one by one.
struct LaneBar {
    /// In pixels, within the plot.
    Interval x;
    /// From 0 at the lane's bottom to 1 at its top.
    Interval y;
    Activity activity = Activity::Other;
    /// Unset for a share of a column.
    std::optional<std::size_t> call = {};
};

/// A thread's calls, or the GPU's work on a stream.
class CallLane {
public:
    struct Span {
        std::int64_t startNs = 0;
        std::int64_t endNs = 0;
        std::uint32_t call = 0;
        Activity activity = Activity::Other;
    };

    /// The spans may be in any order. Where two overlap, the later is cut.
    CallLane(std::string title, Processor processor, std::vector<Span> spans);

    const std::string& title() const { return m_title; }
    Processor processor() const { return m_processor; }
    bool has(Activity activity) const { return m_present.at(static_cast<std::size_t>(activity)); }

    /// At most a few for each column, from left to right.
    std::vector<LaneBar> bars(const Interval& shownNs, int columns) const;
    /// The call that is nearest to that moment, if one is within reach.
    std::optional<std::size_t> callNear(double atNs, double reachNs) const;

private:
    using ActivityTimes = std::array<std::int64_t, Names<Activity>::all.size()>;

    ActivityTimes timesBefore(std::size_t span) const;
    std::size_t firstEndingFrom(double atNs) const;
    void addColumn(std::vector<LaneBar>& bars, double column, double columnNs, std::size_t first,
                   std::size_t end) const;

    std::string m_title;
    Processor m_processor;
    std::vector<Span> m_spans;
    /// Running totals, at regular steps through the spans.
    std::vector<ActivityTimes> m_totals;
    std::array<bool, Names<Activity>::all.size()> m_present{};
};

struct SensorLane {
    Quantity quantity = Quantity::GpuClock;
    /// Nanoseconds and values, in order of time.
    std::vector<Point> points;
    /// The values at the lane's bottom and top.
    Interval scale;

    /// The last that was read by then, or else the first.
    double valueAt(double atNs) const;
};

struct CallTimeline {
    /// The threads and then the streams, without those that have nothing to show.
    std::vector<CallLane> lanes;
    std::vector<SensorLane> sensors;
    Interval wholeNs;
};

CallTimeline timelineOf(const Recording& recording);

/// All that is known of one call, on several lines.
std::string describeCall(const Recording& recording, std::size_t call);

} // namespace jetdyno
