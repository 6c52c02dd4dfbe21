#include "core/workload/frame_layout.h"

#include "core/support/arithmetic.h"

#include <algorithm>
#include <cstring>

namespace jetdyno {

std::size_t CountedList::countIn(const std::byte* output) const
{
    std::uint32_t count = 0;
    std::memcpy(&count, output, sizeof(count));
    return std::min<std::size_t>(count, capacity);
}

std::vector<std::pair<std::size_t, std::size_t>> CountedList::usedParts(const std::byte* output) const
{
    std::vector<std::pair<std::size_t, std::size_t>> parts;
    const std::size_t count = countIn(output);
    for (int plane = 0; plane < planes && count > 0; ++plane)
        parts.emplace_back(firstByte + plane * capacity * itemBytes, count * itemBytes);
    return parts;
}

std::size_t FrameLayout::inputPitch() const
{
    return roundUp(input.rowBytes(), rowAlignment);
}

std::size_t FrameLayout::outputPitch() const
{
    return roundUp(output.rowBytes(), rowAlignment);
}

std::size_t FrameLayout::inputStride() const
{
    return roundUp<std::size_t>(inputPitch() * static_cast<std::size_t>(input.height), 256);
}

MutableImageView FrameLayout::inputView(std::byte* buffer, int index) const
{
    return {input, buffer + inputStride() * static_cast<std::size_t>(index), inputPitch()};
}

bool FrameLayout::operator==(const FrameLayout& other) const
{
    return input == other.input && inputCount == other.inputCount && output == other.output &&
           rowAlignment == other.rowAlignment && updatedRows == other.updatedRows &&
           list.has_value() == other.list.has_value();
}

} // namespace jetdyno
