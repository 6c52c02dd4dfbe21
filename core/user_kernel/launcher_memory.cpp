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
            copy.when != When::AfterUpload && (copy.when == When::BeforeDownload || copy.afterLaunches > 0) &&
            m_buffers[copy.to.buffer].use == Role::Out)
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
        const auto isDamaged = [&](std::byte value) { return value != std::byte{bandValueOf(index, surroundings)}; };
        const std::byte* middle = copies + guard;
        const auto before = middle - std::find_if(copies, middle, isDamaged);
        copies = middle + guard;
        const auto after =
            std::find_if(std::make_reverse_iterator(copies), std::make_reverse_iterator(middle), isDamaged).base() -
            middle;
        if (before + after == 0)
            continue;
        const auto reach = static_cast<std::size_t>(after > 0 ? after : before);
        Fault fault{{finding::outOfBounds,
                     fmt::format("the kernel writes outside the {} bytes that its launcher allocates, up to {} bytes "
                                 "{}; a bounds check may be missing",
                                 formatCount(static_cast<double>(bytes)), formatCount(static_cast<double>(reach)),
                                 after > 0 ? "past their end" : "before their start")}};
        fault.isWidespread = 4 * reach > bytes || reach == guard;
        return fault;
    }
    return std::nullopt;
}

} // namespace jetdyno
