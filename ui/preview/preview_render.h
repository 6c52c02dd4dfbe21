#pragma once

#include "ui/bridge/run_update.h"

#include <QImage>

/// These read a few pixels for each one that they draw, so their cost follows the screen and not the image.
namespace jetdyno {

/// The values to draw as black and as white. Deep images seldom use their whole range, so theirs is sampled.
Interval displayRange(const ImageView& image);

/// `region` is in the image's pixels, and lies within it.
QImage renderRegion(const ImageView& image, const Interval& range, const QRectF& region, QSize size);

/// Black where the two outputs agree, and from red to yellow as the difference nears its largest.
QImage renderDifference(const Outputs& outputs, const QRectF& region, QSize size);

} // namespace jetdyno
