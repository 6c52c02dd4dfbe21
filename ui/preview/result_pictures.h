#pragma once

#include "core/image/image.h"
#include "core/workload/result.h"
#include "ui/preview/preview_pane.h"

namespace jetdyno {

/// In colours from far to near, over the range that it uses, with a legend. Invalid pixels are black.
Picture disparityPicture(const SharedImage& sixteenths);

/// The keypoints over `background`, which shows the first image, and for each match a line to where it lies in the
/// second.
Picture featurePicture(Picture background, const Result& result);

} // namespace jetdyno
