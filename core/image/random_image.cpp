#include "core/image/random_image.h"

#include <algorithm>
#include <random>

namespace jetdyno {

ImageSet randomImages(const ImageFormat& format, int count, std::uint32_t seed)
{
    std::mt19937 random(seed);
    ImageSet set;
    for (int index = 0; index < count; ++index) {
        auto image = std::make_shared<Image>(format);
        withElementType(format.pixel.depth, [&](auto zero) {
            using Element = decltype(zero);
            std::generate_n(image->mutableView().row<Element>(0), format.bytes() / sizeof(Element), [&] {
                if constexpr (std::is_integral_v<Element>)
                    return static_cast<Element>(random());
                else
                    return static_cast<float>(random() % 2'000'001) / 1000.0F - 1000.0F;
            });
        });
        set.images.push_back(std::move(image));
    }
    return set;
}

} // namespace jetdyno
