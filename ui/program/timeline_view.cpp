#include "ui/program/timeline_view.h"

#include "core/support/units.h"
#include "ui/common/qt_text.h"
#include "ui/common/view_keys.h"

#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace jetdyno {

TimelineView::TimelineView(QWidget* parent) : QAbstractScrollArea(parent)
{
    setObjectName("callTimeline");
    setAccessibleName(tr("Timeline"));
    setStatusTip(zoomAndPanHint());
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumHeight(6 * fontMetrics().height());
    QFont smaller = font();
    smaller.setPointSizeF(smaller.pointSizeF() * 0.92);
    setFont(smaller);
    verticalScrollBar()->setSingleStep(fontMetrics().height());
}

void TimelineView::setRecording(SharedProfile shown)
{
    m_shown = std::move(shown);
    m_markedKernel = -1;
    fitScrollBar();
    verticalScrollBar()->setValue(0);
    showTypicalFrames();
    viewport()->update();
}

void TimelineView::markKernel(int kernel)
{
    m_markedKernel = kernel;
    viewport()->update();
}

void TimelineView::showTypicalFrames()
{
    if (!m_shown)
        return;
    const Profile& profile = m_shown->profile;
    const std::vector<RecordedCall>& calls = m_shown->recording->calls;
    if (!profile.repeats() && profile.firstCall < profile.endCall) {
        const RecordedCall& last = calls[profile.endCall - 1];
        return showAround(calls[profile.firstCall].startNs, std::max(last.endNs(), last.gpuEndNs()), 0.03);
    }
    if (!profile.repeats())
        return showWhole();
    // Of the pairs of frames in a row, the one that is nearest to two median frames.
    const std::vector<std::int64_t>& bounds = profile.frames.boundsNs;
    const std::size_t count = std::min<std::size_t>(profile.frames.count(), 2);
    const auto distanceOf = [&](std::size_t first) {
        double distance = 0;
        for (std::size_t frame = first; frame < first + count; ++frame)
            distance +=
                std::abs(static_cast<double>(bounds[frame + 1] - bounds[frame]) / 1e6 - profile.frameTimes.median);
        return distance;
    };
    std::size_t best = 0;
    for (std::size_t first = 1; first + count < bounds.size(); ++first)
        best = distanceOf(first) < distanceOf(best) ? first : best;
    showAround(bounds[best], bounds[best + count], 0.03);
}

void TimelineView::showSlowestFrame()
{
    if (!m_shown || !m_shown->profile.repeats())
        return;
    const Frames& frames = m_shown->profile.frames;
    const std::vector<double> times = frames.timesMs();
    const auto slowest = static_cast<std::size_t>(std::max_element(times.begin(), times.end()) - times.begin());
    showAround(frames.boundsNs[slowest], frames.boundsNs[slowest + 1], 0.25);
}

void TimelineView::showWhole()
{
    if (m_shown)
        showRange(m_shown->timeline.wholeNs);
}

void TimelineView::showAround(std::int64_t fromNs, std::int64_t toNs, double margin)
{
    const double marginNs = margin * static_cast<double>(toNs - fromNs);
    showRange({static_cast<double>(fromNs) - marginNs, static_cast<double>(toNs) + marginNs});
}

void TimelineView::showRange(Interval wantedNs)
{
    const Interval& whole = m_shown->timeline.wholeNs;
    const double width = std::min(std::max(wantedNs.high - wantedNs.low, narrowestTimelineNs), whole.high - whole.low);
    const double low = std::max(std::min(wantedNs.low, whole.high - width), whole.low);
    m_shownNs = {low, low + width};
    viewport()->update();
}

TimelineLayout TimelineView::laidOut() const
{
    return {m_shown->timeline, m_shownNs, viewport()->size(), fontMetrics(), verticalScrollBar()->value()};
}

void TimelineView::fitScrollBar()
{
    verticalScrollBar()->setRange(0, m_shown ? laidOut().hiddenHeight() : 0);
    verticalScrollBar()->setPageStep(viewport()->height());
}

void TimelineView::zoomBy(double factor, double anchorX)
{
    if (!m_shown)
        return;
    const double anchor = std::clamp(laidOut().timeAt(anchorX), m_shownNs.low, m_shownNs.high);
    const double used = std::min(factor, (m_shownNs.high - m_shownNs.low) / narrowestTimelineNs);
    showRange({anchor - (anchor - m_shownNs.low) / used, anchor + (m_shownNs.high - anchor) / used});
}

void TimelineView::panBy(QPointF distance)
{
    if (!m_shown)
        return;
    const double shift = -distance.x() * laidOut().nsPerPixel();
    showRange({m_shownNs.low + shift, m_shownNs.high + shift});
    verticalScrollBar()->setValue(verticalScrollBar()->value() - qRound(distance.y()));
}

std::optional<std::size_t> TimelineView::callAt(QPoint position) const
{
    if (!m_shown)
        return std::nullopt;
    const TimelineLayout layout = laidOut();
    for (std::size_t lane = 0; lane < m_shown->timeline.lanes.size(); ++lane) {
        if ((layout.laneRect(lane) & layout.plot).contains(position))
            return m_shown->timeline.lanes[lane].callNear(layout.timeAt(position.x()), 3 * layout.nsPerPixel());
    }
    return std::nullopt;
}

QString TimelineView::tooltipAt(QPoint position) const
{
    if (!m_shown)
        return {};
    if (const std::optional<std::size_t> call = callAt(position))
        return toQt(describeCall(*m_shown->recording, *call));
    const TimelineLayout layout = laidOut();
    const CallTimeline& timeline = m_shown->timeline;
    const double atNs = layout.timeAt(position.x());
    for (std::size_t index = 0; index < timeline.sensors.size(); ++index) {
        const SensorLane& sensor = timeline.sensors[index];
        if ((layout.laneRect(timeline.lanes.size() + index) & layout.plot).contains(position))
            return tr("%1: %2 at %3")
                .arg(toQt(titleOf(sensor.quantity)), toQt(formatQuantity(sensor.quantity, sensor.valueAt(atNs))),
                     toQt(formatDuration(atNs / 1e6)));
    }
    return {};
}

bool TimelineView::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTooltip(tooltipAt(help->pos())), this);
    return true;
}

void TimelineView::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_shown)
        return;
    QPainter painter(viewport());
    painter.setFont(font());
    paintTimeline(painter, *m_shown, laidOut(), Colours(palette()), m_markedKernel);
}

void TimelineView::resizeEvent(QResizeEvent* event)
{
    QAbstractScrollArea::resizeEvent(event);
    fitScrollBar();
}

void TimelineView::wheelEvent(QWheelEvent* event)
{
    // Over the lanes' names, the wheel brings the other lanes into sight.
    if (!m_shown || event->position().x() < laidOut().plot.left())
        return QAbstractScrollArea::wheelEvent(event);
    panBy({event->angleDelta().x() / 2.0, 0});
    zoomBy(zoomFactorOf(*event), event->position().x());
}

void TimelineView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (!panDistanceOf(key).isNull())
        panBy(panDistanceOf(key));
    else if (m_shown && zoomFactorOf(key) != 1)
        zoomBy(zoomFactorOf(key), laidOut().plot.center().x());
    else if (key == fitKey)
        showWhole();
    else
        event->ignore();
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    m_draggedTo = m_pressedAt = event->position();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton || (event->position() - m_pressedAt).manhattanLength() >= 4)
        return;
    const std::optional<std::size_t> call = callAt(event->position().toPoint());
    emit kernelClicked(call ? m_shown->recording->operationOf(m_shown->recording->calls[*call]).kernel : -1);
}

void TimelineView::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        panBy(event->position() - std::exchange(m_draggedTo, event->position()));
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    showWhole();
}

} // namespace jetdyno
