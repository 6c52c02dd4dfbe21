#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace jetdyno {

/// A block in threads, or a grid in blocks.
struct Dim2 {
    int x = 1;
    int y = 1;

    std::int64_t count() const { return static_cast<std::int64_t>(x) * y; }
    bool operator==(const Dim2& other) const { return x == other.x && y == other.y; }
};

/// "32x8".
std::string toText(Dim2 size);
/// "X" or "XxY". `what` names the value in the InputError.
Dim2 parseDim2(std::string_view text, std::string_view what);

/// An unset grid is "auto": just large enough for the work.
std::string gridText(const std::optional<Dim2>& grid);
std::optional<Dim2> parseGrid(std::string_view text);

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
    /// It only restates a number of blocks as threads, so its items are nothing that the user could count.
    bool countsBlocks = false;

    double items() const { return static_cast<double>(columns) * static_cast<double>(rows); }
};

/// The smallest grid that gives every item a thread. It may be larger than a device allows.
Dim2 coveringGrid(const WorkShape& work, Dim2 block);

/// The items that a launch reaches.
double coveredItems(const WorkShape& work, Dim2 block, Dim2 grid);

/// For running only `part` of `whole`: a grid that is as generous to the part as `grid` is to the whole.
Dim2 gridForPart(const WorkShape& whole, const WorkShape& part, Dim2 block, Dim2 grid);

} // namespace jetdyno
