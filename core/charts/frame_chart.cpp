#include "core/charts/frame_chart.h"

#include "core/charts/chart_parts.h"
#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {

Chart frameHistogram(const Profile& profile)
{
    constexpr std::size_t bins = 60;
    Chart chart;
    chart.whenEmpty = "Nothing repeats, so there are no frames";
    const Distribution& times = profile.frameTimes;
    if (!profile.repeats() || !(times.minimum > 0))
        return chart;
    // A stall of a hundred frames would otherwise squeeze all the rest into one bar.
    chart.x = charts::axisAround(times.maximum > 10 * times.minimum ? Scale::LogTime : Scale::Time, "Frame time",
                                 {times.minimum, times.maximum});
    const Interval range = chart.x.range;
    const double width = (range.high - range.low) / bins;
    std::array<double, bins> counts{};
    for (const double ms : profile.frames.timesMs())
        ++counts[static_cast<std::size_t>(std::clamp((chart.x.positionOf(ms) - range.low) / width, 0.0, bins - 1.0))];
    chart.y = {Scale::Count, "Frames", {0, 1.05 * *std::max_element(counts.begin(), counts.end())}};
    for (std::size_t bin = 0; bin < bins; ++bin) {
        const Interval across{range.low + width * static_cast<double>(bin),
                              range.low + width * static_cast<double>(bin + 1)};
        if (counts[bin] > 0)
            chart.boxes.push_back(
                {{Processor::Gpu},
                 across,
                 {0, counts[bin]},
                 Box::Fill::Solid,
                 fmt::format("{} from {} to {}", formatCount(counts[bin]), formatDuration(chart.x.valueAt(across.low)),
                             formatDuration(chart.x.valueAt(across.high)))});
    }
    chart.note = fmt::format("Median {}, p99 {}.", formatDuration(times.median), formatDuration(times.p99));
    return chart;
}

} // namespace jetdyno
