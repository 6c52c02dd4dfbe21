#pragma once

#include "core/trial/call_kinds.h"
#include "driver_functions.h"

#include <map>
#include <vector>

namespace jetdyno::recorder {

struct Allocation {
    /// As the program got it. For page-locked memory that is the host's address.
    Word address = 0;
    std::uint64_t bytes = 0;
    MemoryKind kind = MemoryKind::Device;
    /// What a replay has allocated after it, to catch writes beyond its end.
    std::uint64_t guardBytes = 0;
    /// 0 unless it was allocated with a pitch.
    std::uint64_t pitch = 0;
    std::uint64_t rowBytes = 0;
    /// The graphics resource that it is a view of.
    Word resource = 0;
    Word context = 0;
    bool isVariable = false;
    /// The program has uploaded addresses into it.
    bool holdsPointers = false;
    /// One of those addresses leads here.
    bool isPointedTo = false;

    bool isSharedWithHost() const { return kind != MemoryKind::Device && kind != MemoryKind::Pooled; }
    bool isOnHost() const { return kind == MemoryKind::Pinned || kind == MemoryKind::Mapped; }
};

/// The memory that the program's kernels can reach. Its caller holds a lock.
class Allocations {
public:
    /// Follows a call that has succeeded, and returns what it allocated or freed, if anything. `arguments` are the
    /// program's own, and `guardBytes` what was allocated beyond them.
    Allocation follow(const DriverFunction& function, const Words& arguments, std::uint64_t guardBytes);
    void noteUpload(Word to, const void* from, std::uint64_t bytes);

    /// Null if no allocation holds that address.
    const Allocation* find(Word address) const;
    const std::map<Word, Allocation>& all() const { return m_linear; }

    /// The most bytes that a kernel can reach through arguments which hold these words; null stands for arguments that
    /// are not known. 0 if there is no telling.
    std::uint64_t reachOf(const std::vector<Word>* words) const;

    bool hasSurfaces() const { return m_surfaces > 0; }
    /// Whether an EGL frame is mapped whose extent the driver does not tell.
    bool hasUnknownFrame() const { return !m_unknownFrames.empty(); }

private:
    Allocation add(Allocation allocation);
    Allocation addArray(Word handle, const Word* description, std::size_t dimensions);
    Allocation addEglFrame(Word frame, Word resource);
    Allocation remove(Word address);
    Allocation removeResource(Word resource);
    void removeContext(Word context);

    std::map<Word, Allocation> m_linear;
    /// By handle.
    std::map<Word, std::uint64_t> m_arrayBytes;
    std::map<Word, bool> m_unknownFrames;
    std::uint64_t m_totalBytes = 0;
    int m_surfaces = 0;
    /// A kernel may get at memory that its arguments do not point to.
    bool m_hasIndirectAccess = false;
};

/// Whether it is in the range of a process's memory, and is not two sizes of an image side by side.
inline bool looksLikeAddress(Word word)
{
    return word >> 40U != 0 && word >> 48U == 0 && word << 32U >> 48U != 0;
}

/// A `__managed__` variable is managed memory.
Allocation withKindOfVariable(Allocation variable);

/// Makes the arguments of an allocation ask for a guard after it, and returns how large that is at least.
std::uint64_t addGuard(const DriverFunction& function, Words& arguments);

} // namespace jetdyno::recorder
