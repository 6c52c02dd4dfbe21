#include "core/user_kernel/launcher_memory.h"

#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// Each has its own, or a copy that runs over the end of two would leave no trace.
unsigned char bandValueOf(std::size_t allocation, int surroundings)
{
    return static_cast<unsigned char>(surroundings == 0 ? 0x10 + 2 * (allocation % 24) : 0x7B - allocation % 24);
}

} // namespace

Overrun Overrun::find(const std::byte* first, const std::byte* start, const std::byte* end, const std::byte* last,
                      std::byte guard)
{
    const auto isDamaged = [guard](std::byte value) { return value != guard; };
    const auto furthest = std::find_if(std::make_reverse_iterator(last), std::make_reverse_iterator(end), isDamaged);
    return {static_cast<std::size_t>(start - std::find_if(first, start, isDamaged)),
            static_cast<std::size_t>(furthest.base() - end)};
}

LauncherMemory::LauncherMemory(const GpuImplementation& frame, const std::vector<BoundBuffer>& buffers)
    : m_frame(frame), m_buffers(buffers), m_allocations(filtered(frame.transfers, isAllocation))
{
}

std::size_t LauncherMemory::guardBytes() const
{
    std::size_t bytes = 0;
    for (const Transfer& allocation : m_allocations)
        bytes += 2 * guardOfAllocation(allocation.rowBytes);
    return bytes;
}

GpuImplementation LauncherMemory::guardedFrame(std::byte poison, int surroundings) const
{
    using When = Transfer::When;
    GpuImplementation frame = m_frame;
    for (const Transfer& copy : m_frame.transfers) {
        if (copy.from && copy.from->buffer == BufferAddress::scratch && copy.to.isInBuffer() &&
            (copy.when == When::BeforeDownload || copy.afterLaunches > 0) && m_buffers[copy.to.buffer].use == Role::Out)
            frame.transfers.push_back({When::Once,
                                       *copy.from,
                                       copy.rowBytes,
                                       {},
                                       {},
                                       static_cast<unsigned char>(poison),
                                       copy.rows,
                                       copy.fromPitch});
    }
    BufferAddress next{m_buffers.size()};
    for (std::size_t index = 0; index < m_allocations.size(); ++index) {
        const Transfer& allocation = m_allocations[index];
        const std::size_t guard = guardOfAllocation(allocation.rowBytes);
        for (const std::size_t offset : {allocation.to.offset - guard, allocation.to.offset + allocation.rowBytes}) {
            const BufferAddress band{BufferAddress::scratch, offset};
            frame.transfers.push_back({When::Once, band, guard, {}, {}, bandValueOf(index, surroundings)});
            frame.transfers.push_back({When::BeforeDownload, next, guard, band});
            next.offset += guard;
        }
    }
    return frame;
}

std::optional<Fault> LauncherMemory::checkGuards(const std::byte* copies, int surroundings) const
{
    for (std::size_t index = 0; index < m_allocations.size(); ++index) {
        const std::size_t bytes = m_allocations[index].rowBytes;
        const std::size_t guard = guardOfAllocation(bytes);
        const std::byte* middle = copies + guard;
        const Overrun overrun =
            Overrun::find(copies, middle, middle, middle + guard, std::byte{bandValueOf(index, surroundings)});
        copies = middle + guard;
        const std::size_t reach = overrun.reach();
        if (reach == 0)
            continue;
        Fault fault{{finding::outOfBounds,
                     fmt::format("the kernel writes outside the {} bytes that its launcher allocates, up to {} bytes "
                                 "{}; a bounds check may be missing",
                                 formatCount(static_cast<double>(bytes)), formatCount(static_cast<double>(reach)),
                                 overrun.after > 0 ? "past their end" : "before their start")}};
        fault.isWidespread = 4 * reach > bytes || reach == guard;
        return fault;
    }
    return std::nullopt;
}

} // namespace jetdyno
