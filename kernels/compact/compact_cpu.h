#pragma once

#include "core/image/image.h"
#include "kernels/compact/record.cuh"
#include "kernels/cpu/parallel.h"

#include <vector>

namespace jetdyno {

/// Where records lie: one after another, or each field in an array of its own with room for every pixel.
struct RecordArray {
    std::size_t capacity = 0;
    bool isPlanar = false;

    std::size_t placeOf(std::size_t record, int field) const
    {
        return isPlanar ? field * capacity + record : record * recordFields + field;
    }

    void store(float* records, std::size_t place, const Record& record) const
    {
#pragma GCC unroll 7
        for (int field = 0; field < recordFields; ++field)
            records[placeOf(place, field)] = record.fields[field];
    }
};

/// An 8-bit or 16-bit image with no padding, and where its records go.
struct Compaction {
    ImageView input;
    /// As isKept() takes it.
    unsigned threshold = 0;
    RecordArray array;
    float* records = nullptr;
};

/// Calls `function` with the image's elements, and its channels as a constant.
template <class Function>
void withPixels(const ImageView& image, const Function& function)
{
    withChannelCount(image.format.pixel.channels, [&](auto channels) {
        if (image.format.pixel.depth == Depth::U8)
            function(image.row<std::uint8_t>(0), channels);
        else
            function(image.row<std::uint16_t>(0), channels);
    });
}

/// A record for every pixel.
void recordsNaive(const CpuTarget& cpu, const Compaction& task);
void recordsTuned(const CpuTarget& cpu, const Compaction& task);

/// Only the flagged ones, in order. Both return how many.
std::uint32_t selectNaive(const CpuTarget& cpu, const Compaction& task);
std::uint32_t selectTuned(const CpuTarget& cpu, const Compaction& task);

/// The CPU's pass over the result, on one thread: `kept` becomes the flagged ones among the first `count` records.
void keepFlagged(const RecordArray& array, const float* records, std::size_t count, std::vector<Record>& kept);

} // namespace jetdyno
