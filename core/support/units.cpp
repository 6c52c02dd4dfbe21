#include "core/support/units.h"

#include <fmt/core.h>

#include <cmath>

namespace jetdyno {
namespace {

/// From here on, three significant digits would round to 1000.
constexpr double nextUnit = 999.5;

std::string threeDigits(double value, const char* unit)
{
    const double size = std::abs(value);
    const int decimals = size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    return fmt::format("{:.{}f} {}", value, decimals, unit);
}

std::string formatInThousands(double value, std::initializer_list<const char*> units)
{
    const auto* unit = units.begin();
    for (; std::abs(value) >= nextUnit && unit + 1 != units.end(); ++unit)
        value /= 1000;
    return threeDigits(value, *unit);
}

} // namespace

std::string formatDuration(double milliseconds)
{
    return formatInThousands(milliseconds * 1e6, {"ns", "µs", "ms", "s"});
}

std::string formatBytes(double bytes)
{
    if (bytes < nextUnit)
        return fmt::format("{:.0f} B", bytes);
    return formatInThousands(bytes / 1000, {"kB", "MB", "GB", "TB", "PB"});
}

std::string formatBandwidth(double gigabytesPerSecond)
{
    if (gigabytesPerSecond >= nextUnit)
        return formatCount(gigabytesPerSecond) + " GB/s";
    return threeDigits(gigabytesPerSecond, "GB/s");
}

std::string formatCount(double count)
{
    std::string text = fmt::format("{:.0f}", count);
    for (std::size_t end = text.size(); end > 3; end -= 3)
        text.insert(end - 3, ",");
    return text;
}

std::string formatFactor(double factor)
{
    if (factor >= 9.95)
        return formatCount(factor) + "×";
    return fmt::format("{:.{}f}×", factor, factor < 1.2 ? 2 : 1);
}

std::string formatShare(double share)
{
    if (share > 0 && share < 0.005)
        return "<1%";
    if (share >= 0.995 && share < 1)
        return ">99%";
    return formatCount(share * 100) + "%";
}

} // namespace jetdyno
