#pragma once

#include "core/image/image.h"

#include <optional>
#include <vector>

namespace jetdyno {

/// An output of which only a part is used: its first 32-bit word counts the items, and each of its planes holds a piece
/// of every item. Only those are downloaded, read and checked.
struct CountedList {
    std::size_t firstByte = 0;
    /// Within one plane.
    std::size_t itemBytes = 0;
    std::size_t capacity = 0;
    int planes = 1;

    /// Never more than the capacity.
    std::size_t countIn(const std::byte* output) const;
    /// The offset and the size of what is used of each plane.
    std::vector<std::pair<std::size_t, std::size_t>> usedParts(const std::byte* output) const;
};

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
    std::optional<CountedList> list = {};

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
