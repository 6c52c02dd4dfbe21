#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace jetdyno {

/// CUDA's `half`, for which gcc 11 has no type.
class Half {
public:
    Half() = default;
    explicit Half(double value)
    {
        const double size = std::min(std::abs(value), 65536.0);
        // Rounding up carries into the exponent, and from the largest exponent into infinity.
        const int exponent = std::max(std::ilogb(std::isnan(size) ? 1 : size), -14);
        const double bits =
            std::isnan(size) ? 0x7E00 : std::nearbyint(std::ldexp(size, 10 - exponent)) + 1024 * (exponent + 14);
        m_bits = static_cast<std::uint16_t>(static_cast<unsigned>(bits) | (std::signbit(value) ? 0x8000U : 0));
    }

    explicit operator double() const
    {
        const int exponent = m_bits >> 10 & 31;
        const int fraction = m_bits & 1023;
        const double size = exponent == 31
                                ? (fraction == 0 ? HUGE_VAL : NAN)
                                : std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
        return m_bits >= 0x8000 ? -size : size;
    }

private:
    std::uint16_t m_bits = 0;
};

} // namespace jetdyno
