#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace jetdyno {

/// A block in threads, or a grid in blocks.
struct Dim3 {
    int x = 1;
    int y = 1;
    int z = 1;

    /// At most 2^62, which no device allows, so that whatever a user types can be counted.
    std::int64_t count() const;
    /// With its layers below each other. The threads of a block keep their order, and so their warps.
    Dim3 folded() const;

    bool operator==(const Dim3& other) const { return x == other.x && y == other.y && z == other.z; }
    bool operator!=(const Dim3& other) const { return !(*this == other); }
};

/// "32x8", or "32x8x3" where z is not 1.
std::string toText(Dim3 size);
/// "X", "XxY" or "XxYxZ". `what` names the value in the InputError.
Dim3 parseDim3(std::string_view text, std::string_view what);

/// An unset grid is "auto": just large enough for the work.
std::string gridText(const std::optional<Dim3>& grid);
std::optional<Dim3> parseGrid(std::string_view text);

/// How a kernel's threads find their work items.
enum class Indexing {
    /// Every thread of the launch is numbered in one sequence and takes one item; only counts matter, not shapes.
    Flat,
    /// Numbered the same way, and each thread then strides through the items, so any grid covers them.
    GridStride,
    /// x picks the column and y the row.
    Rows,
    /// A one-dimensional array in a kernel that we have not seen: counted like Flat, but the block's shape may matter.
    Array,
};

/// One item is what one thread does at a time, which in a tuned kernel is many pixels.
struct WorkShape {
    Indexing indexing = Indexing::Flat;
    std::int64_t columns = 0;
    std::int64_t rows = 1;
    /// The kernel is not ours, so only running it shows what a smaller grid leaves undone.
    bool isGuess = false;
    /// The shape only restates a number of blocks as threads, so its items are nothing that the user could count.
    bool countsBlocks = false;
    /// Along z, for Indexing::Rows.
    std::int64_t layers = 1;
    /// The kernel indexes by x and y alone, and is launched with its block and grid folded.
    bool isFolded = false;
    /// The bytes that the kernel can reach, where the shape only restates its threads; 0 if unknown.
    double mostItems = 0;

    double items() const
    {
        return static_cast<double>(columns) * static_cast<double>(rows) * static_cast<double>(layers);
    }
};

/// A block or a grid as the kernel of this work is launched with it.
inline Dim3 asLaunched(const WorkShape& work, Dim3 shape)
{
    return work.isFolded ? shape.folded() : shape;
}

/// The smallest grid that gives every item a thread. It may be larger than a device allows.
Dim3 coveringGrid(const WorkShape& work, Dim3 block);

/// The items that a launch reaches.
double coveredItems(const WorkShape& work, Dim3 block, Dim3 grid);

/// For running only `part` of `whole`: a grid that is as generous to the part as `grid` is to the whole.
Dim3 gridForPart(const WorkShape& whole, const WorkShape& part, Dim3 block, Dim3 grid);

} // namespace jetdyno
