#pragma once

#include "stand_in.h"

namespace standin {

/// Who may touch what. The CPU's side of the rules is enforced with page protection.
class Memory {
public:
    enum class Kind { Device, Pinned, Mapped, Registered, ManagedGlobal, ManagedHost };

    Status allocate(Kind kind, std::size_t bytes, DevicePointer& address);
    Status registerHost(DevicePointer address, std::size_t bytes);
    Status release(DevicePointer address);
    Status attach(DevicePointer address, Attach attachment);

    bool isManaged(DevicePointer address) const;
    bool gpuCanUse(DevicePointer address, std::size_t bytes = 1) const;
    std::size_t deviceBytes() const;
    std::size_t count() const { return m_blocks.size(); }

    void kernelEnqueued() const;
    /// The "GPU" is this thread, so everything opens while its work runs.
    void setGpuWorking(bool working) const;

private:
    struct Block {
        Kind kind;
        std::size_t bytes;
        std::byte* pages;
        std::size_t pageBytes;
    };

    const Block* find(DevicePointer address, std::size_t bytes) const;

    std::map<DevicePointer, Block> m_blocks;
};

} // namespace standin
