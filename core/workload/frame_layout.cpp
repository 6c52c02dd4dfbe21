#include "core/workload/frame_layout.h"

#include "core/support/arithmetic.h"

namespace jetdyno {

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
           rowAlignment == other.rowAlignment && updatedRows == other.updatedRows;
}

} // namespace jetdyno
