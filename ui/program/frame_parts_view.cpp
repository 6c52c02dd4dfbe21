#include "ui/program/frame_parts_view.h"

#include "core/charts/call_timeline.h"
#include "core/support/units.h"
#include "ui/common/colours.h"
#include "ui/common/qt_text.h"

#include <QPainter>

namespace jetdyno {
namespace {

constexpr int partsMargin = 8;

/// As the timeline has the same calls.
SeriesStyle styleOfPart(HostPart part)
{
    constexpr std::array activities{Activity::Compute, Activity::Upload, Activity::Allocation,
                                    Activity::Waiting, Activity::Other,  Activity::Other};
    return part == HostPart::Own ? SeriesStyle{Processor::Cpu} : styleOf(activities.at(static_cast<std::size_t>(part)));
}

SeriesStyle styleOfPart(GpuPart part)
{
    constexpr std::array activities{Activity::Compute, Activity::Compute, Activity::Upload, Activity::OtherCopy,
                                    Activity::Waiting};
    return styleOf(activities.at(static_cast<std::size_t>(part)));
}

} // namespace

FramePartsView::FramePartsView(QWidget* parent) : QWidget(parent)
{
    setObjectName("frameParts");
    setAccessibleName(tr("Where a frame goes"));
    setToolTip(
        tr("The CPU's parts are those of the thread that begins each frame. The GPU's overlap where streams do."));
}

void FramePartsView::display(const Profile& profile)
{
    m_frameMs = profile.frameMs;
    m_repeats = profile.repeats();
    QStringList spoken;
    const auto list = [&](Processor processor, const auto& times) {
        std::vector<Part>& parts = m_parts[processor] = {};
        for (const auto& [part, ms] : times) {
            if (m_frameMs > 0 && ms > 0.0005 * m_frameMs)
                parts.push_back({toQt(titleOf(part)), ms, styleOfPart(part)});
        }
        std::stable_sort(parts.begin(), parts.end(), [](const Part& a, const Part& b) { return a.ms > b.ms; });
        for (const Part& part : parts)
            spoken << toQt(titleOf(processor)) + ": " + part.title + " " + toQt(formatDuration(part.ms));
    };
    list(Processor::Cpu, profile.hostMs);
    list(Processor::Gpu, profile.gpuMs);
    setAccessibleDescription(spoken.join(", "));
    updateGeometry();
    update();
}

QSize FramePartsView::minimumSizeHint() const
{
    const auto rows = static_cast<int>(std::max(m_parts.at(Processor::Cpu).size(), m_parts.at(Processor::Gpu).size()));
    return {2 * fontMetrics().horizontalAdvance("Waiting for the GPU 0.00 ms 100%"),
            (rows + 1) * (fontMetrics().height() + 2) + partsMargin};
}

void FramePartsView::paintColumn(QPainter& painter, const QRect& area, Processor processor) const
{
    const Colours colours(palette());
    const QFontMetrics metrics = fontMetrics();
    const auto rows = static_cast<int>(std::max(m_parts.at(Processor::Cpu).size(), m_parts.at(Processor::Gpu).size()));
    QRect row(area.topLeft(), QSize(area.width(), std::min(area.height() / (rows + 1), 2 * metrics.height())));
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(colours.text);
    painter.drawText(row, Qt::AlignVCenter,
                     (m_repeats ? tr("%1 in a mean frame") : tr("%1 after start-up")).arg(toQt(titleOf(processor))));
    painter.setFont(font());
    const int shareWidth = metrics.horizontalAdvance(" 100%");
    for (const Part& part : m_parts.at(processor)) {
        row.translate(0, row.height());
        const QRect bar(row.left(), row.top() + 1, qRound(row.width() * std::min(part.ms / m_frameMs, 1.0)),
                        row.height() - 2);
        painter.fillRect(bar, blend(colours.background, colours.of(part.style), 0.3F));
        painter.fillRect(bar.left(), bar.top(), 3, bar.height(), colours.of(part.style));
        const QRect text = row.adjusted(partsMargin, 0, -3, 0);
        const QString time = toQt(formatDuration(part.ms));
        painter.drawText(text, Qt::AlignVCenter,
                         metrics.elidedText(part.title, Qt::ElideRight,
                                            text.width() - shareWidth - metrics.horizontalAdvance(time + " ")));
        painter.drawText(text.adjusted(0, 0, -shareWidth, 0), Qt::AlignVCenter | Qt::AlignRight, time);
        painter.drawText(text, Qt::AlignVCenter | Qt::AlignRight, toQt(formatShare(part.ms / m_frameMs)));
    }
}

void FramePartsView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), Colours(palette()).background);
    const QRect column(partsMargin, partsMargin / 2, width() / 2 - 2 * partsMargin, height() - partsMargin);
    paintColumn(painter, column, Processor::Cpu);
    paintColumn(painter, column.translated(width() / 2, 0), Processor::Gpu);
}

} // namespace jetdyno
