#include "core/launch/launch_check.h"

#include "core/support/arithmetic.h"
#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

std::string whyNoBlockFits(const Occupancy& occupancy, Dim3 block, const DeviceLimits& device,
                           const KernelResources& kernel)
{
    if (occupancy.limit == OccupancyLimit::SharedMemory) {
        return fmt::format("the kernel needs {} bytes of shared memory, but {} allows a block {}",
                           formatCount(kernel.sharedBytes), device.name, formatCount(device.mostSharedPerBlock()));
    }
    int fitting = maxBlockThreads;
    while (fitting > warpThreads && computeOccupancy(device, kernel, fitting).blocksPerSm == 0)
        fitting -= warpThreads;
    return fmt::format("block {} needs more than the {} registers that {} allows a block: at {} registers a thread, "
                       "{} threads fit",
                       toText(block), formatCount(device.registersPerBlock), device.name, kernel.registers, fitting);
}

std::optional<Finding> judgeGrid(const WorkShape& work, const LaunchCheck& check)
{
    const Dim3 needed = coveringGrid(work, check.block);
    if (check.coverage < 1) {
        const double unit = work.countsBlocks ? static_cast<double>(check.block.count()) : 1;
        const double missed = check.items - coveredItems(work, check.block, check.grid);
        return Finding{finding::gridUndersized,
                       fmt::format("grid {} leaves {} of {} {}; grid {} covers them", toText(check.grid),
                                   formatCount(missed / unit), formatCount(check.items / unit),
                                   work.countsBlocks ? "tiles without a block" : "work items without a thread",
                                   toText(needed))};
    }
    constexpr double mostThreadsPerByte = 8;
    // With less to write, a kernel counts, sums or searches, and may well need all its threads.
    constexpr double fewestBytes = 4096;
    if (work.mostItems >= fewestBytes && check.threads > mostThreadsPerByte * work.mostItems) {
        return Finding{
            finding::gridOversized,
            fmt::format(
                "grid {} of block {} launches {} threads, but all the memory that the kernel can reach has {} bytes",
                toText(check.grid), toText(check.block), formatCount(check.threads), formatCount(work.mostItems))};
    }
    // One spare block along an axis is what the common `n / block + 1` gives, and costs next to nothing.
    const double roundedUp = (needed.x + 1.0) * (work.indexing == Indexing::Rows ? needed.y + 1.0 : 1.0);
    const auto blocks = static_cast<double>(check.grid.count());
    const double excess = blocks / static_cast<double>(needed.count());
    if (blocks > roundedUp && excess >= 1.5) {
        return Finding{
            finding::gridOversized,
            fmt::format("grid {} launches {} threads for {} work items, {} the blocks needed; grid {} is enough",
                        toText(check.grid), formatCount(check.threads), formatCount(check.items), formatFactor(excess),
                        toText(needed))};
    }
    return std::nullopt;
}

std::optional<Finding> judgeBlock(const WorkShape& work, Dim3 block)
{
    const auto finding = [&](const std::string& problem) {
        return Finding{finding::blockShape, fmt::format("block {} {}", toText(block), problem)};
    };
    if (block.count() % warpThreads != 0) {
        const auto lanes = roundUp<std::int64_t>(block.count(), warpThreads);
        return finding(fmt::format("leaves {} of its {} warp lanes idle; use a multiple of {} threads",
                                   lanes - block.count(), lanes, warpThreads));
    }
    if (work.indexing == Indexing::Array && block.count() > block.x) {
        return finding(fmt::format("is {}-dimensional but the array is not: a kernel that indexes by x alone does "
                                   "each item {} times; use block {}",
                                   block.z > 1 ? "three" : "two", block.count() / block.x, block.count()));
    }
    if (work.indexing == Indexing::Rows && !work.isFolded && block.z > work.layers) {
        return finding(fmt::format(
            "is deeper than the work: a kernel that indexes by x and y alone does each item {} times", block.z));
    }
    if (work.indexing == Indexing::Rows && block.x < warpThreads / 2 && block.x < work.columns) {
        return finding(fmt::format("spreads each warp over {} rows, which splits its memory accesses; make it {} wide",
                                   divideRoundingUp(warpThreads, block.x), warpThreads));
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> whyIllegalAnywhere(Dim3 block, Dim3 grid)
{
    if (block.x < 1 || block.y < 1 || block.z < 1 || grid.x < 1 || grid.y < 1 || grid.z < 1)
        return fmt::format("block {} with grid {} launches no threads", toText(block), toText(grid));
    if (block.count() > maxBlockThreads) {
        return fmt::format("block {} has {} threads, but a block may have at most {}", toText(block), block.count(),
                           maxBlockThreads);
    }
    if (grid.y > maxGridY)
        return fmt::format("grid {} is {} blocks high, but a grid may be at most {}", toText(grid), grid.y, maxGridY);
    if (block.z > maxBlockZ)
        return fmt::format("block {} is {} threads deep, but a block may be at most {}", toText(block), block.z,
                           maxBlockZ);
    if (grid.z > maxGridZ)
        return fmt::format("grid {} is {} blocks deep, but a grid may be at most {}", toText(grid), grid.z, maxGridZ);
    return std::nullopt;
}

LaunchCheck checkLaunch(const WorkShape& work, Dim3 block, const std::optional<Dim3>& grid, const DeviceLimits& device,
                        const KernelResources& kernel)
{
    LaunchCheck check;
    check.block = block;
    check.grid = grid ? *grid : block.count() > 0 ? coveringGrid(work, block) : Dim3{};
    check.threads = static_cast<double>(block.count()) * static_cast<double>(check.grid.count());
    check.items = work.items();
    check.countsBlocks = work.countsBlocks;
    check.coverage = coveredItems(work, block, check.grid) / check.items;
    check.illegalReason = whyIllegalAnywhere(block, asLaunched(work, check.grid));
    if (!check.illegalReason && kernel.mostThreads > 0 && block.count() > kernel.mostThreads &&
        computeOccupancy(device, kernel, static_cast<int>(block.count())).blocksPerSm > 0)
        check.illegalReason =
            fmt::format("block {} has more than the {} threads that the kernel's __launch_bounds__ allow",
                        toText(block), kernel.mostThreads);
    if (!check.illegalReason) {
        check.occupancy = computeOccupancy(device, kernel, static_cast<int>(block.count()));
        if (check.occupancy.blocksPerSm == 0)
            check.illegalReason = whyNoBlockFits(check.occupancy, block, device, kernel);
    }
    if (check.illegalReason) {
        const bool isGridAtFault = asLaunched(work, check.grid).y > maxGridY || check.grid.z > maxGridZ;
        check.findings.push_back({isGridAtFault ? finding::gridOversized : finding::blockShape, *check.illegalReason});
        return check;
    }
    for (const auto& finding : {judgeGrid(work, check), judgeBlock(work, block)}) {
        if (finding)
            check.findings.push_back(*finding);
    }
    return check;
}

std::string describeThreads(const LaunchCheck& check)
{
    if (check.countsBlocks)
        return fmt::format("{} threads in {} blocks", formatCount(check.threads),
                           formatCount(static_cast<double>(check.grid.count())));
    return fmt::format("{} threads for {} items", formatCount(check.threads), formatCount(check.items));
}

std::string describeOccupancy(const Occupancy& occupancy)
{
    const std::string share = formatShare(occupancy.share) + " occupancy";
    return occupancy.share < 1 ? share + ", limited by " + nameOf(occupancy.limit) : share;
}

} // namespace jetdyno
