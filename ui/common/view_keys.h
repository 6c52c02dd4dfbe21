#pragma once

#include <QObject>
#include <QPointF>
#include <QWheelEvent>

#include <cmath>

/// Charts and previews zoom and pan with the same gestures.
namespace jetdyno {

inline QString zoomAndPanHint()
{
    return QObject::tr(
        "Scroll or press + and − to zoom, drag or use the arrow keys to pan, and double-click or press 0 to fit");
}

constexpr int fitKey = Qt::Key_0;

inline double zoomFactorOf(const QWheelEvent& wheel)
{
    return std::pow(1.4, wheel.angleDelta().y() / 120.0);
}

/// 1 for a key that does not zoom.
inline double zoomFactorOf(int key)
{
    return key == Qt::Key_Minus ? 0.5 : key == Qt::Key_Plus || key == Qt::Key_Equal ? 2 : 1;
}

/// How far the content moves, in screen pixels; null for a key that does not pan.
inline QPointF panDistanceOf(int key)
{
    constexpr double step = 40;
    const auto along = [key](Qt::Key forwards, Qt::Key backwards) {
        return key == forwards ? step : key == backwards ? -step : 0;
    };
    return {along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down)};
}

} // namespace jetdyno
