#include "core/image/truth.h"

#include <cmath>

namespace jetdyno {

std::optional<double> badPixelShare(const Truth& truth, const ImageView& sixteenths)
{
    double known = 0;
    double bad = 0;
    for (int y = 0; y < sixteenths.format.height && truth.disparity; ++y) {
        for (int x = 0; x < sixteenths.format.width; ++x) {
            const double expected = valueAt(truth.disparity->view(), x, y, 0) / truth.scale;
            if (!(expected > 0) || std::isinf(expected) || (truth.mask && valueAt(truth.mask->view(), x, y, 0) == 0))
                continue;
            const double found = sixteenths.row<std::uint16_t>(y)[x] / 16.0;
            ++known;
            bad += found == 0 || std::abs(found - expected) > 1 ? 1 : 0;
        }
    }
    return known > 0 ? std::optional(bad / known) : std::nullopt;
}

bool isCorrectMatch(const std::array<double, 9>& homography, const std::array<double, 4>& match)
{
    const auto row = [&](std::size_t first) {
        return homography[first] * match[0] + homography[first + 1] * match[1] + homography[first + 2];
    };
    return std::hypot(row(0) / row(6) - match[2], row(3) / row(6) - match[3]) <= 3;
}

} // namespace jetdyno
