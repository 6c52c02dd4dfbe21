#pragma once

#include "ui/program/timeline_painter.h"

#include <QAbstractScrollArea>

namespace jetdyno {

/// A recording's threads, streams and sensors against time, with the zoom and pan of the charts.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit TimelineView(QWidget* parent = nullptr);

    /// It opens on a few typical frames. It may be null.
    void setRecording(SharedProfile shown);
    /// The other kernels are drawn paler. -1 marks none.
    void markKernel(int kernel);

    void showTypicalFrames();
    void showSlowestFrame();
    void showWhole();
    const Interval& shownNs() const { return m_shownNs; }
    QString tooltipAt(QPoint position) const;

signals:
    /// By its index in the recording.
    void kernelClicked(int kernel);

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    TimelineLayout laidOut() const;
    std::optional<std::size_t> callAt(QPoint position) const;
    void fitScrollBar();
    void showRange(Interval wantedNs);
    /// With that share of its length to either side.
    void showAround(std::int64_t fromNs, std::int64_t toNs, double margin);
    void zoomBy(double factor, double anchorX);
    void panBy(QPointF distance);

    SharedProfile m_shown;
    Interval m_shownNs{0, 1};
    int m_markedKernel = -1;
    QPointF m_draggedTo;
    QPointF m_pressedAt;
};

} // namespace jetdyno
