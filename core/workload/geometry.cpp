#include "core/workload/geometry.h"

#include "core/support/arithmetic.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace jetdyno {
namespace {

int blocksFor(std::int64_t items, std::int64_t perBlock)
{
    return static_cast<int>(
        std::clamp<std::int64_t>(divideRoundingUp(items, perBlock), 1, std::numeric_limits<int>::max()));
}

} // namespace

std::string toText(Dim2 size)
{
    return fmt::format("{}x{}", size.x, size.y);
}

Dim2 parseDim2(std::string_view text, std::string_view what)
{
    const std::vector<int> parts = parseDimensions(text);
    if (parts.empty() || parts.size() > 2)
        throw InputError(
            fmt::format("'{}' is not a {}; write one or two positive numbers, such as 256 or 32x8", text, what));
    return {parts[0], parts.size() == 2 ? parts[1] : 1};
}

std::string gridText(const std::optional<Dim2>& grid)
{
    return grid ? toText(*grid) : "auto";
}

std::optional<Dim2> parseGrid(std::string_view text)
{
    if (lowerCase(text) == "auto")
        return std::nullopt;
    return parseDim2(text, "grid");
}

Dim2 coveringGrid(const WorkShape& work, Dim2 block)
{
    if (work.indexing == Indexing::Rows)
        return {blocksFor(work.columns, block.x), blocksFor(work.rows, block.y)};
    return {blocksFor(work.columns, block.count()), 1};
}

double coveredItems(const WorkShape& work, Dim2 block, Dim2 grid)
{
    if (work.isGuess)
        return work.items();
    const double across = static_cast<double>(block.x) * grid.x;
    const double down = static_cast<double>(block.y) * grid.y;
    if (work.indexing == Indexing::Rows)
        return std::min(across, static_cast<double>(work.columns)) * std::min(down, static_cast<double>(work.rows));
    return work.indexing == Indexing::GridStride ? work.items() : std::min(across * down, work.items());
}

Dim2 gridForPart(const WorkShape& whole, const WorkShape& part, Dim2 block, Dim2 grid)
{
    const Dim2 needed = coveringGrid(part, block);
    const auto scaled = [&](int blocks) {
        return static_cast<int>(std::ceil(blocks * (part.items() / whole.items())));
    };
    if (whole.indexing == Indexing::Rows)
        return {grid.x, std::max(scaled(grid.y), needed.y)};
    if (whole.indexing == Indexing::GridStride && grid.count() < needed.count())
        return grid;
    const int leastX = whole.indexing == Indexing::GridStride ? 1 : divideRoundingUp(needed.x, grid.y);
    return {std::max(scaled(grid.x), leastX), grid.y};
}

} // namespace jetdyno
