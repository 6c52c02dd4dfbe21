#include "ui/common/colours.h"

namespace jetdyno {
namespace {

QPalette makePalette(const QColor& window, const QColor& base, const QColor& button, const QColor& text,
                     const QColor& highlight)
{
    QPalette palette(button, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText,
                            QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, 0.55F));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::Disabled, QPalette::Base, window);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, blend(base, window, 0.5F));
    palette.setColor(QPalette::PlaceholderText, blend(text, window, 0.38F));
    palette.setColor(QPalette::Highlight, highlight);
    return palette;
}

} // namespace

Colours::Colours(const QPalette& palette)
    : isDark(palette.color(QPalette::Window).lightness() < 128),
      background(palette.color(QPalette::Active, QPalette::Base)),
      text(palette.color(QPalette::Active, QPalette::Text)), mutedText(blend(text, background, 0.34F)),
      grid(blend(text, background, 0.89F)), error(isDark ? 0xFF8A80 : 0xB3261E), warning(isDark ? 0xF0C05A : 0x8A5A00)
{
}

QColor Colours::of(const Ink& ink) const
{
    if (const auto* heat = std::get_if<Heat>(&ink.subject)) {
        // From light to dark, so that it reads without colour too, and clear of the processors' orange and blue.
        const auto share = static_cast<float>(heat->share);
        return share < 0.5F ? blend(QRgb{0xF1F7A8}, QRgb{0x4FB383}, 2 * share)
                            : blend(QRgb{0x4FB383}, QRgb{0x3B2D63}, 2 * share - 1);
    }
    if (const auto* phase = std::get_if<Phase>(&ink.subject)) {
        // In the order of Phase; a kernel takes its processor's colour instead.
        constexpr std::array<QRgb, 6> phases{0xB4BAC4, 0xC678B0, 0x1F9E84, 0x000000, 0xD9C04A, 0x727A88};
        return phases.at(static_cast<std::size_t>(*phase));
    }
    // Every trial of a processor stays within that processor's family of colours.
    constexpr std::array<QRgb, 4> cpu{0xE2711D, 0x9A4310, 0xF2B45C, 0xC9553F};
    constexpr std::array<QRgb, 4> cpuOnDark{0xF0913A, 0xFFD19A, 0xB5601C, 0xF07A62};
    constexpr std::array<QRgb, 6> gpu{0x1878CC, 0x123C78, 0x4FBDE0, 0x6C63D6, 0x0E8296, 0x93AEE8};
    constexpr std::array<QRgb, 6> gpuOnDark{0x4AA8F0, 0xBBDDFF, 0x3CCFDC, 0x9A90F5, 0x2F70C4, 0x7FA3B8};
    const auto shade = static_cast<std::size_t>(ink.shade);
    const auto pick = [&](const auto& family) {
        // Each time round, the family is paler.
        return blend(family[shade % family.size()], background, 0.3F * static_cast<float>(shade / family.size() % 3));
    };
    return std::get<Processor>(ink.subject) == Processor::Cpu ? pick(isDark ? cpuOnDark : cpu)
                                                              : pick(isDark ? gpuOnDark : gpu);
}

QColor blend(const QColor& from, const QColor& to, float share)
{
    const auto mix = [share](float a, float b) { return a + (b - a) * share; };
    return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                            mix(from.blueF(), to.blueF()));
}

QPalette lightPalette()
{
    return makePalette(QRgb{0xF1F2F4}, Qt::white, QRgb{0xF6F7F8}, QRgb{0x1C2128}, QRgb{0xCBDDF2});
}

QPalette darkPalette()
{
    return makePalette(QRgb{0x30343B}, QRgb{0x1E2126}, QRgb{0x3E434C}, QRgb{0xE6E8EB}, QRgb{0x3A5273});
}

} // namespace jetdyno
