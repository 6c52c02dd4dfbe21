#pragma once

#include "core/image/image.h"

#include <vector>

namespace jetdyno {

/// Where a job's pixels lie in its working buffers: all the inputs in one, the output in another.
/// It is the same in host and device memory and on both processors.
struct FrameLayout {
    ImageFormat input;
    int inputCount = 0;
    ImageFormat output;
    /// Rows are padded to a multiple of this many bytes; 1 leaves them packed.
    std::size_t rowAlignment = 1;
    /// The output starts with so many rows that are updated in place. A frame writes and uploads them like inputs.
    int updatedRows = 0;

    std::size_t inputPitch() const;
    std::size_t outputPitch() const;
    /// From one input to the next; a multiple of 256 bytes.
    std::size_t inputStride() const;
    std::size_t inputBytes() const { return inputStride() * static_cast<std::size_t>(inputCount); }
    std::size_t outputBytes() const { return outputPitch() * static_cast<std::size_t>(output.height); }

    std::size_t updatedBytes() const { return outputPitch() * static_cast<std::size_t>(updatedRows); }
    /// The least that any implementation moves: each input read once and the output written once.
    std::size_t bytesMoved() const { return input.bytes() * static_cast<std::size_t>(inputCount) + output.bytes(); }

    MutableImageView inputView(std::byte* buffer, int index) const;
    MutableImageView outputView(std::byte* buffer) const { return {output, buffer, outputPitch()}; }

    bool operator==(const FrameLayout& other) const;
};

} // namespace jetdyno
