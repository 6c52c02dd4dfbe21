#include "core/image/image_format.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

template <class Value>
Value byDepth(Depth depth, Value eightBit, Value sixteenBit, Value floating)
{
    return depth == Depth::U8 ? eightBit : depth == Depth::U16 ? sixteenBit : floating;
}

const char* channelsName(int channels)
{
    return channels == 1 ? "gray" : channels == 3 ? "RGB" : "RGBA";
}

} // namespace

float fullScale(Depth depth)
{
    return byDepth(depth, 255.0F, 65535.0F, 1.0F);
}

std::string toText(PixelType type)
{
    return lowerCase(channelsName(type.channels)) + byDepth<const char*>(type.depth, "8", "16", "32f");
}

std::vector<PixelType> allPixelTypes()
{
    std::vector<PixelType> types;
    for (const int channels : {1, 3, 4}) {
        for (const Depth depth : allValues<Depth>())
            types.push_back({channels, depth});
    }
    return types;
}

PixelType parsePixelType(std::string_view text)
{
    std::vector<std::string> names;
    for (const PixelType type : allPixelTypes())
        names.push_back(toText(type));
    return allPixelTypes()[findChoice(text, names, "pixel type")];
}

std::string describe(const ImageFormat& format)
{
    return fmt::format("{}x{} {} {}", format.width, format.height,
                       byDepth<const char*>(format.pixel.depth, "8-bit", "16-bit", "float"),
                       channelsName(format.pixel.channels));
}

} // namespace jetdyno
