#pragma once

#include "core/image/image_set.h"

namespace jetdyno {

/// Independent pixels over the depth's whole range, which for float is -1000 to 1000. Unlike a photograph, they
/// expose a wrong neighbour or a wrong rounding at almost every pixel.
ImageSet randomImages(const ImageFormat& format, int count, std::uint32_t seed);

} // namespace jetdyno
