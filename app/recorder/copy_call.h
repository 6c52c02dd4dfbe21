#pragma once

#include "allocations.h"
#include "core/recording/log_format.h"

#include <optional>

namespace jetdyno::recorder {

/// A call that copies, in any of the driver's forms. It refers to its caller's arguments.
class CopyCall {
public:
    CopyCall(const Entry& entry, const Words& arguments, const Allocations& allocations);

    CopyDirection direction() const;
    std::uint64_t bytes() const { return m_bytes; }
    /// For an upload or a download.
    Word hostAddress() const { return hostSide().address; }
    MemoryKind hostMemory() const { return hostSide().kind; }
    /// 0 unless it is linear.
    Word target() const { return m_description == nullptr ? m_to.address : 0; }

    /// Makes the copy again and again, as it is and through pinned memory, which leaves the same bytes at its target.
    /// Unset for a copy in three dimensions, and if the driver refuses.
    std::optional<LoggedCopyTiming> timeAgainstPinned(Word stream) const;

private:
    struct Side {
        Word address = 0;
        /// `Device` for all that is not the host's.
        MemoryKind kind = MemoryKind::Device;
        /// Which of the arguments, or which word of the description, holds the address.
        std::size_t index = 0;
    };

    void readDescription(const Allocations& allocations, bool isFlat);
    const Side& hostSide() const { return m_from.kind != MemoryKind::Device ? m_from : m_to; }

    const Entry& m_entry;
    const Words& m_arguments;
    /// CUDA_MEMCPY2D or CUDA_MEMCPY3D, word by word; null for a linear copy.
    const Word* m_description = nullptr;
    Side m_from;
    Side m_to;
    std::uint64_t m_bytes = 0;
};

} // namespace jetdyno::recorder
