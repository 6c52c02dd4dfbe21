#pragma once

#include "core/user_kernel/inspection.h"

namespace jetdyno {

/// How many bytes a stray write has reached into the guard bands on each side of some memory.
struct Overrun {
    std::size_t before = 0;
    std::size_t after = 0;

    /// The bands are [first, start) and [end, last), and were filled with `guard`.
    static Overrun find(const std::byte* first, const std::byte* start, const std::byte* end, const std::byte* last,
                        std::byte guard);
    /// 0 if both bands are whole.
    std::size_t reach() const { return after > 0 ? after : before; }
};

/// Puts poison and guard bands into the memory that a launcher allocates for itself, as a buffer has them.
class LauncherMemory {
public:
    /// It refers to both.
    LauncherMemory(const GpuImplementation& frame, const std::vector<BoundBuffer>& buffers);

    /// The size of one more buffer, behind the others, into which the guard bands are copied after the frame.
    std::size_t guardBytes() const;
    /// The frame with those fills and copies. `surroundings` picks one of two fillings for the bands.
    GpuImplementation guardedFrame(std::byte poison, int surroundings) const;
    std::optional<Fault> checkGuards(const std::byte* copies, int surroundings) const;

private:
    const GpuImplementation& m_frame;
    const std::vector<BoundBuffer>& m_buffers;
    std::vector<Transfer> m_allocations;
};

} // namespace jetdyno
