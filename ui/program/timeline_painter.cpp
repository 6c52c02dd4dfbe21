#include "ui/program/timeline_painter.h"

#include "core/support/units.h"
#include "ui/common/qt_text.h"

#include <QPainter>

#include <cmath>

namespace jetdyno {
namespace {

constexpr int textMargin = 4;
constexpr int swatchWidth = 10;

class TimelinePainter {
public:
    TimelinePainter(QPainter& painter, const ProfiledRecording& shown, const TimelineLayout& layout,
                    const Colours& colours)
        : m_painter(painter), m_recording(*shown.recording), m_frames(shown.profile.frames), m_layout(layout),
          m_colours(colours)
    {
        for (const Activity activity : allValues<Activity>())
            m_fills.push_back(colours.of(styleOf(activity)));
    }

    /// Its labels count from a round moment, since the whole time would need nine digits to tell two ticks apart.
    void paintAxis()
    {
        const Interval& shown = m_layout.shownNs;
        const double least = 6 * m_painter.fontMetrics().height() * m_layout.nsPerPixel();
        const double decade = std::pow(10, std::floor(std::log10(least)));
        const double step = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
        const double first = std::ceil(shown.low / step) * step;
        const double origin = shown.high > 100 * step ? first : 0;
        for (int tick = 0; first + tick * step <= shown.high; ++tick) {
            const double atNs = first + tick * step;
            const int x = qRound(m_layout.xOf(atNs));
            m_painter.fillRect(QRect(QPoint(x, m_layout.axis.top() + 3), QPoint(x, m_layout.plot.bottom())),
                               m_colours.grid);
            const int decimals = std::max(9 - qRound(std::floor(std::log10(step))), 0);
            const QString label = atNs == 0        ? "0"
                                  : origin == 0    ? toQt(formatDuration(atNs / 1e6))
                                  : atNs == origin ? QString::number(atNs / 1e9, 'f', decimals) + " s"
                                                   : "+" + toQt(formatDuration((atNs - origin) / 1e6));
            writeIfItFits(QRect(QPoint(x, m_layout.axis.top()), m_layout.axis.bottomRight()), {label},
                          m_colours.mutedText);
        }
    }

    void paintFrames()
    {
        const QRect& row = m_layout.frames;
        writeName(row, QObject::tr("Frames"), m_colours.mutedText);
        if (m_recording.droppedCalls > 0)
            paintDroppedCalls();
        const std::vector<std::int64_t>& bounds = m_frames.boundsNs;
        if (bounds.empty())
            return writeIfItFits(row, {QObject::tr("Nothing repeats")}, m_colours.mutedText);
        writeIfItFits(between(0, m_frames.startUpNs, row), {QObject::tr("Start-up")}, m_colours.mutedText);
        const auto firstAfter = [&](double x) {
            return std::upper_bound(bounds.begin() + 1, bounds.end(), m_layout.timeAt(x)) - 1;
        };
        for (auto frame = firstAfter(row.left()); frame + 1 != bounds.end() && xOf(*frame) <= row.right();) {
            QRect box = between(frame[0], frame[1], row).adjusted(0, 1, 0, -1);
            // Frames that are too short to tell apart make one band.
            box.setWidth(box.width() > 3 ? box.width() - 1 : box.width() + 2);
            m_painter.fillRect(box & row, blend(m_colours.background, m_colours.text, 0.13F));
            const QString time = toQt(formatDuration(static_cast<double>(frame[1] - frame[0]) / 1e6));
            if (box.width() > 20)
                writeIfItFits(box, {QObject::tr("Frame %1: %2").arg(frame - bounds.begin() + 1).arg(time), time},
                              m_colours.text);
            frame = std::max(frame + 1, firstAfter(box.right()));
        }
    }

    void paintLane(const CallLane& lane, const QRect& row, int markedKernel)
    {
        writeName(row, toQt(asSentence(lane.title())).chopped(1), m_colours.text);
        m_painter.fillRect(textMargin + 2, row.top() + 3, 3, row.height() - 6, m_colours.of(lane.processor()));
        const QRect inner = row.adjusted(0, 2, 0, -2);
        for (const LaneBar& bar : lane.bars(m_layout.shownNs, row.width())) {
            const auto left = static_cast<int>(bar.x.low);
            const int width = std::max(static_cast<int>(bar.x.high) - left, 1);
            const int top = qRound((1 - bar.y.high) * inner.height());
            const QRect box(inner.left() + left, inner.top() + top, width > 3 ? width - 1 : width,
                            qRound((1 - bar.y.low) * inner.height()) - top);
            const QColor& fill = m_fills[static_cast<std::size_t>(bar.activity)];
            if (bar.call)
                paintCall(box, m_recording.operationOf(m_recording.calls[*bar.call]), fill, markedKernel);
            else
                m_painter.fillRect(box, fill);
        }
    }

    /// Its name is followed by the value in the middle of the view, which gives the line its scale.
    void paintSensor(const SensorLane& sensor, const QRect& row)
    {
        const QString value = toQt(formatQuantity(sensor.quantity, sensor.valueAt(m_layout.timeAt(row.center().x()))));
        writeName(row, toQt(titleOf(sensor.quantity)), m_colours.mutedText, value);
        const bool isCpu = sensor.quantity == Quantity::CpuLoad || sensor.quantity == Quantity::CpuClock;
        const QColor colour = m_colours.of(isCpu ? Processor::Cpu : Processor::Gpu);
        const auto heightOf = [&](double level) {
            const double share = shareOf(sensor.scale, level);
            return 1 + qRound((share >= 0 && share <= 1 ? share : 0) * (row.height() - 5));
        };
        // A reading holds until the next.
        for (std::size_t index = 0; index < sensor.points.size(); ++index) {
            const double untilNs =
                index + 1 < sensor.points.size() ? sensor.points[index + 1].x : m_layout.shownNs.high;
            const int left = std::max(qRound(m_layout.xOf(sensor.points[index].x)), row.left());
            const int width = std::min(qRound(m_layout.xOf(untilNs)), row.right() + 1) - left;
            if (width <= 0)
                continue;
            const int height = heightOf(sensor.points[index].y);
            const QRect box(left, row.bottom() - 1 - height, width, height);
            m_painter.fillRect(box, blend(m_colours.background, colour, 0.16F));
            m_painter.fillRect(left, box.top(), width, 1, colour);
        }
    }

private:
    int xOf(std::int64_t atNs) const { return qRound(m_layout.xOf(static_cast<double>(atNs))); }

    QRect between(std::int64_t fromNs, std::int64_t toNs, const QRect& row) const
    {
        const int left = std::max(xOf(fromNs), row.left());
        return {left, row.top(), std::max(std::min(xOf(toNs), row.right() + 1) - left, 0), row.height()};
    }

    /// The lanes are empty there, which would otherwise read as a program that did nothing.
    void paintDroppedCalls()
    {
        const std::vector<RecordedCall>& calls = m_recording.calls;
        const auto kept = std::partition_point(
            calls.begin(), calls.end(), [&](const auto& call) { return call.startNs < m_recording.unbrokenFromNs; });
        const std::int64_t fromNs = kept == calls.begin() ? 0 : (kept - 1)->endNs();
        m_painter.fillRect(between(fromNs, m_recording.unbrokenFromNs, m_layout.plot),
                           QBrush(m_colours.grid, Qt::BDiagPattern));
        writeIfItFits(between(fromNs, m_recording.unbrokenFromNs, m_layout.frames),
                      {QObject::tr("These calls were not kept")}, m_colours.mutedText);
    }

    void paintCall(const QRect& box, const Operation& operation, QColor fill, int markedKernel)
    {
        if (!operation.error.empty())
            fill = m_colours.error;
        else if (markedKernel >= 0 && operation.kernel >= 0 && operation.kernel != markedKernel)
            fill = blend(fill, m_colours.background, 0.55F);
        m_painter.fillRect(box, fill);
        if (box.width() < 3 * m_painter.fontMetrics().height())
            return;
        m_painter.setPen(isDarkRgb(fill.rgb()) ? Qt::white : Qt::black);
        const QRect inner = box.adjusted(textMargin, 0, -2, 0);
        m_painter.drawText(inner, Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip,
                           m_painter.fontMetrics().elidedText(toQt(m_recording.titleOf(operation)).left(200),
                                                              Qt::ElideRight, inner.width()));
    }

    void writeIfItFits(const QRect& box, const QStringList& longestFirst, const QColor& colour)
    {
        m_painter.setPen(colour);
        for (const QString& text : longestFirst) {
            if (m_painter.fontMetrics().horizontalAdvance(text) + textMargin < box.width())
                return m_painter.drawText(box.adjusted(textMargin, 0, 0, 0), Qt::AlignVCenter, text);
        }
    }

    void writeName(const QRect& row, const QString& name, const QColor& colour, const QString& value = {})
    {
        const QRect box(textMargin + swatchWidth, row.top(), row.left() - 3 * textMargin - swatchWidth, row.height());
        const QFontMetrics metrics = m_painter.fontMetrics();
        m_painter.setPen(colour);
        m_painter.drawText(box, Qt::AlignVCenter,
                           metrics.elidedText(name, Qt::ElideMiddle, box.width() - metrics.horizontalAdvance(value)));
        m_painter.drawText(box, Qt::AlignVCenter | Qt::AlignRight, value);
    }

    QPainter& m_painter;
    const Recording& m_recording;
    const Frames& m_frames;
    const TimelineLayout& m_layout;
    const Colours& m_colours;
    /// By Activity.
    std::vector<QColor> m_fills;
};

} // namespace

TimelineLayout::TimelineLayout(const CallTimeline& timeline, const Interval& shown, QSize size,
                               const QFontMetrics& metrics, int scrolledBy)
    : shownNs(shown), m_callLanes(static_cast<int>(timeline.lanes.size())),
      m_sensorLanes(static_cast<int>(timeline.sensors.size())), m_scrolledBy(scrolledBy)
{
    int names = metrics.horizontalAdvance(timeline.sensors.empty() ? "Frames" : "Memory clock 0,000 MHz ");
    for (const CallLane& lane : timeline.lanes)
        names = std::max(names, metrics.horizontalAdvance(toQt(lane.title()) + "x"));
    const int left = std::min(names + 3 * textMargin + swatchWidth, size.width() / 3);
    const int line = metrics.height();
    axis = {left, 0, std::max(size.width() - left - 2 * textMargin, 1), line + 4};
    frames = axis.translated(0, axis.height());
    plot = {left, frames.bottom() + 1, axis.width(), std::max(size.height() - frames.bottom() - 1, 1)};
    // The lanes grow into whatever room there is, the calls' twice as fast as the sensors'.
    const int spare = plot.height() - m_callLanes * (line + 6) - m_sensorLanes * (line + 1);
    const int growth = std::clamp(spare / std::max(2 * m_callLanes + m_sensorLanes, 1), 0, 3 * line / 2);
    m_callHeight = line + 6 + 2 * growth;
    m_sensorHeight = line + 1 + growth;
}

QRect TimelineLayout::laneRect(std::size_t lane) const
{
    const int calls = std::min(static_cast<int>(lane), m_callLanes);
    const int above = calls * m_callHeight + (static_cast<int>(lane) - calls) * m_sensorHeight;
    return {plot.left(), plot.top() + above - m_scrolledBy, plot.width(),
            static_cast<int>(lane) < m_callLanes ? m_callHeight : m_sensorHeight};
}

int TimelineLayout::hiddenHeight() const
{
    return std::max(m_callLanes * m_callHeight + m_sensorLanes * m_sensorHeight - plot.height(), 0);
}

double TimelineLayout::xOf(double atNs) const
{
    return plot.left() + std::clamp((atNs - shownNs.low) / nsPerPixel(), -10.0, plot.width() + 10.0);
}

void paintTimeline(QPainter& painter, const ProfiledRecording& shown, const TimelineLayout& layout,
                   const Colours& colours, int markedKernel)
{
    painter.fillRect(painter.viewport(), colours.background);
    TimelinePainter parts(painter, shown, layout, colours);
    parts.paintAxis();
    parts.paintFrames();
    painter.setClipRect(QRect(QPoint(0, layout.plot.top()), layout.plot.bottomRight()));
    const CallTimeline& timeline = shown.timeline;
    for (std::size_t lane = 0; lane < timeline.lanes.size() + timeline.sensors.size(); ++lane) {
        const QRect row = layout.laneRect(lane);
        if (!row.intersects(layout.plot))
            continue;
        if (lane < timeline.lanes.size())
            parts.paintLane(timeline.lanes[lane], row, markedKernel);
        else
            parts.paintSensor(timeline.sensors[lane - timeline.lanes.size()], row);
        painter.fillRect(0, row.bottom(), row.right() + 1, 1, colours.grid);
    }
}

} // namespace jetdyno
