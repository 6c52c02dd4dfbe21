#include "ui/program/timeline_legend.h"

#include "core/support/lists.h"
#include "ui/common/colours.h"
#include "ui/common/qt_text.h"

#include <QPainter>

namespace jetdyno {

void TimelineLegend::display(const CallTimeline& timeline)
{
    m_activities = filtered(allValues<Activity>(), [&](Activity activity) {
        return anyOf(timeline.lanes, [&](const CallLane& lane) { return lane.has(activity); });
    });
    update();
}

void TimelineLegend::paintEvent(QPaintEvent* /*event*/)
{
    constexpr int swatch = 9;
    const Colours colours(palette());
    QPainter painter(this);
    painter.setPen(colours.mutedText);
    int left = 8;
    for (const Activity activity : m_activities) {
        const QString name = toQt(nameOf(activity));
        const int right = left + swatch + 4 + fontMetrics().horizontalAdvance(name);
        if (right > width())
            break;
        painter.fillRect(left, (height() - swatch) / 2 + 1, swatch, swatch, colours.of(styleOf(activity)));
        painter.drawText(rect().adjusted(left + swatch + 4, 0, 0, 0), Qt::AlignVCenter, name);
        left = right + 12;
    }
}

} // namespace jetdyno
