#pragma once

#include "core/image/image.h"
#include "kernels/cpu/parallel.h"

namespace jetdyno {

/// One channel of the 3x3 pixels around (x, y), with the border replicated.
template <class Element>
std::array<Element, 9> windowAround(const ImageView& image, int x, int y, int channel)
{
    std::array<Element, 9> window{};
    for (int index = 0; index < 9; ++index) {
        const int row = std::clamp(y + index / 3 - 1, 0, image.format.height - 1);
        const int column = std::clamp(x + index % 3 - 1, 0, image.format.width - 1);
        window[index] = image.row<Element>(row)[column * image.format.pixel.channels + channel];
    }
    return window;
}

/// Both take 8-bit and 16-bit images.
void medianNaive(const CpuTarget& cpu, const ImageView& input, const MutableImageView& output);
void medianTuned(const CpuTarget& cpu, const ImageView& input, const MutableImageView& output);

} // namespace jetdyno
