#pragma once

#include "ui/bridge/profiled_recording.h"
#include "ui/common/colours.h"

#include <QFontMetrics>
#include <QRect>

class QPainter;

namespace jetdyno {

/// No call is timed more finely than this could show.
constexpr double narrowestTimelineNs = 1000;

/// Where the parts of a timeline lie: the axis and the frames on top, and the lanes, which scroll, below them.
struct TimelineLayout {
    TimelineLayout(const CallTimeline& timeline, const Interval& shown, QSize size, const QFontMetrics& metrics,
                   int scrolledBy);

    /// The sensors' lanes follow those of the calls.
    QRect laneRect(std::size_t lane) const;
    /// Of the lanes that do not fit.
    int hiddenHeight() const;

    double nsPerPixel() const { return (shownNs.high - shownNs.low) / plot.width(); }
    double timeAt(double x) const { return shownNs.low + (x - plot.left()) * nsPerPixel(); }
    /// Never far beyond the plot, so that it fits an int.
    double xOf(double atNs) const;

    Interval shownNs;
    QRect axis;
    QRect frames;
    QRect plot;

private:
    int m_callLanes;
    int m_sensorLanes;
    int m_callHeight;
    int m_sensorHeight;
    int m_scrolledBy;
};

/// With a marked kernel, the other kernels are paler.
void paintTimeline(QPainter& painter, const ProfiledRecording& shown, const TimelineLayout& layout,
                   const Colours& colours, int markedKernel);

} // namespace jetdyno
