#include "core/diagnose/launch_check.h"
#include "core/diagnose/suspects.h"
#include "core/support/lists.h"
#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

class Geometry {
public:
    Geometry(const Subject& subject, const Launch& launch, const DeviceLimits& device)
        : m_subject(subject), m_launch(launch), m_device(device), m_occupancy(occupancyWith(subject.config.block))
    {
    }

    std::vector<Advice> suspects() const
    {
        std::vector<Advice> found;
        for (const std::optional<Advice>& advice : {oversizedGrid(), undersizedGrid()}) {
            if (advice)
                found.push_back(*advice);
        }
        // Another block gets another grid, and would take the credit for it.
        const bool isGridAtFault = !found.empty();
        const std::string flaw = m_subject.foundInTrial(cause::blockShape);
        std::vector<Change> blocks = otherBlocks();
        if (!isGridAtFault && flaw.empty() && hasLowOccupancy()) {
            const auto fuller = std::stable_partition(blocks.begin(), blocks.end(), [&](const Change& change) {
                return occupancyWith(change.config.block).share < 1.3 * m_occupancy.share;
            });
            found.push_back(lowOccupancy({fuller, blocks.end()}));
            blocks.erase(fuller, blocks.end());
        }
        if (!flaw.empty() || (!isGridAtFault && m_subject.kernelSlackMs() > 0))
            found.push_back(blockShape(flaw, isGridAtFault ? std::vector<Change>{} : blocks));
        return found;
    }

private:
    Occupancy occupancyWith(Dim2 block) const
    {
        return computeOccupancy(m_device, m_launch.resources,
                                static_cast<int>(std::clamp<std::int64_t>(block.count(), 1, maxBlockThreads)));
    }

    Change withBlock(Dim2 block) const
    {
        Change change{m_subject.config};
        change.config.block = block;
        change.config.grid.reset();
        return change;
    }

    std::vector<Change> otherBlocks() const
    {
        const bool isFlat = m_subject.work ? m_subject.work->indexing != Indexing::Rows : m_launch.grid.y == 1;
        std::vector<Dim2> blocks = isFlat ? std::vector<Dim2>{{256, 1}, {128, 1}, {1024, 1}}
                                          : std::vector<Dim2>{{32, 8}, {128, 2}, {32, 4}, {32, 32}};
        // For a kernel whose x runs down the columns.
        if (!isFlat && m_subject.config.own.isSet())
            blocks.push_back({8, 32});
        if (m_subject.workload != nullptr && !m_subject.config.own.isSet())
            blocks.insert(blocks.begin(), m_subject.workload->defaultBlock);

        std::vector<Change> changes;
        for (const Dim2 block : blocks) {
            const int most = m_launch.resources.mostThreads;
            if (!(block == m_subject.config.block) && occupancyWith(block).blocksPerSm > 0 &&
                (most == 0 || block.count() <= most) && !isAmong(withBlock(block), changes))
                changes.push_back(withBlock(block));
        }
        return changes;
    }

    std::optional<Advice> oversizedGrid() const
    {
        const std::string found = m_subject.foundInTrial(cause::gridOversized);
        if (found.empty())
            return std::nullopt;
        return Advice{cause::gridOversized,
                      "Most of the grid's threads start, find no work, and end.",
                      found,
                      "Launch only the blocks that cover the work, in as many dimensions as the kernel indexes.",
                      Figure::Kernel,
                      m_subject.kernelSlackMs(),
                      {withBlock(m_subject.config.block)}};
    }

    std::optional<Advice> undersizedGrid() const
    {
        const int multiprocessors = m_launch.multiprocessors > 0 ? m_launch.multiprocessors : m_device.multiprocessors;
        const auto blocks = static_cast<double>(m_launch.grid.count());
        const double room = 1.0 * multiprocessors * m_occupancy.blocksPerSm;
        const double needed =
            m_subject.work ? static_cast<double>(coveringGrid(*m_subject.work, m_subject.config.block).count()) : room;
        if (!m_subject.config.grid || 2 * blocks > std::min(room, needed) || m_subject.kernelSlackMs() <= 0)
            return std::nullopt;
        return Advice{gridUndersized,
                      "The grid has too few blocks to fill the GPU.",
                      fmt::format("It has {}, and the {} multiprocessors hold {} at once.", formatCount(blocks),
                                  multiprocessors, formatCount(room)),
                      "Launch at least as many blocks as the GPU holds, or a thread for each item.",
                      Figure::Kernel,
                      m_subject.kernelSlackMs() * (1 - blocks / room),
                      {withBlock(m_subject.config.block)}};
    }

    bool hasLowOccupancy() const
    {
        // Our own kernels trade occupancy for registers on purpose, so only a block that lowers it further is suspect.
        const bool isOurs = m_subject.workload != nullptr && !m_subject.config.own.isSet();
        const double usual = isOurs ? occupancyWith(m_subject.workload->defaultBlock).share : 1;
        const bool isDebug = m_launch.code && m_launch.code->isDebug;
        const double bar = m_occupancy.limit == OccupancyLimit::Blocks ? 0.5 : 0.34;
        return !isDebug && m_subject.kernelSlackMs() > 0 && m_occupancy.share <= bar * usual;
    }

    Advice lowOccupancy(std::vector<Change> fullerBlocks) const
    {
        // In the order of OccupancyLimit.
        constexpr std::array fixes{"Use a block that divides the multiprocessor's threads, such as 256.",
                                   "Use larger blocks, of 128 to 256 threads.",
                                   "Use fewer registers, through __launch_bounds__, or another block size.",
                                   "Ask for less shared memory, or share it among more threads."};
        Advice advice{cause::lowOccupancy,
                      "Too few threads run at once to hide the wait for memory.",
                      fmt::format("Block {} has {}.", toText(m_subject.config.block), describeOccupancy(m_occupancy)),
                      fixes.at(static_cast<std::size_t>(m_occupancy.limit)),
                      Figure::Kernel,
                      m_subject.kernelSlackMs() * (1 - m_occupancy.share),
                      std::move(fullerBlocks)};
        if (m_occupancy.limit == OccupancyLimit::Registers && m_launch.code && !m_launch.code->capsRegisters)
            advice.changes.push_back({m_subject.config, {cause::lowOccupancy}});
        advice.isLikely = true;
        return advice;
    }

    Advice blockShape(const std::string& flaw, std::vector<Change> blocks) const
    {
        Advice advice{cause::blockShape,
                      "The block's shape does not suit the kernel.",
                      flaw,
                      "Use a multiple of 32 threads, and let each warp run along memory.",
                      Figure::Kernel,
                      m_subject.kernelSlackMs(),
                      std::move(blocks)};
        advice.isHunch = flaw.empty();
        if (advice.isHunch) {
            advice.evidence = "Another block was faster.";
            advice.fix = "Use that block, or let Tune search for the best.";
        }
        return advice;
    }

    const Subject& m_subject;
    const Launch& m_launch;
    const DeviceLimits& m_device;
    Occupancy m_occupancy;
};

} // namespace

std::vector<Advice> geometrySuspects(const Subject& subject)
{
    if (!subject.trial.launch || !subject.machine.gpu)
        return {};
    return Geometry(subject, *subject.trial.launch, subject.machine.gpu->limits).suspects();
}

} // namespace jetdyno
