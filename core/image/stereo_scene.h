#pragma once

#include "core/image/image_set.h"

namespace jetdyno {

/// The sample scene from two places, with its true disparity wherever both see it. The set has no source.
ImageSet renderStereoPair(const ImageFormat& format);

} // namespace jetdyno
