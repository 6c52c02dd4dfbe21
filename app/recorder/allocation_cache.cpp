#include "allocation_cache.h"

#include "real_driver.h"

namespace jetdyno::recorder {

Status AllocationCache::call(const Entry& entry, const Words& arguments)
{
    switch (entry.function->role) {
    case Role::Allocate:
    case Role::AllocatePitched:
    case Role::AllocateManaged:
    case Role::AllocateHost:
        return allocate(entry, arguments);
    case Role::Free:
        return free(entry, arguments);
    case Role::EndContext: {
        const std::lock_guard lock(m_mutex);
        m_inUse.clear();
        m_kept.clear();
        break;
    }
    default:
        break;
    }
    return entry.call(arguments);
}

Status AllocationCache::allocate(const Entry& entry, const Words& arguments)
{
    const DriverFunction& function = *entry.function;
    const bool isPitched = function.role == Role::AllocatePitched;
    const bool hasFlags = function.role == Role::AllocateManaged || function.size != 0;
    Word context = 0;
    driver().currentContext(&context);
    Block block{
        isPitched ? Wish{&function, context, arguments[2], arguments[3], static_cast<std::uint32_t>(arguments[4])}
                  : Wish{&function, context, arguments[1], hasFlags ? static_cast<std::uint32_t>(arguments[2]) : 0, 0}};
    const std::lock_guard lock(m_mutex);
    if (const auto kept = m_kept.find(block.wish); kept != m_kept.end()) {
        block = m_kept.extract(kept).mapped();
        *pointerAt(arguments[0]) = block.address;
        if (isPitched)
            *pointerAt(arguments[1]) = block.pitch;
    } else if (entry.call(arguments) != 0) {
        freeKept();
        if (const Status status = entry.call(arguments); status != 0)
            return status;
    }
    block.address = *pointerAt(arguments[0]);
    block.pitch = isPitched ? *pointerAt(arguments[1]) : 0;
    m_inUse[block.address] = block;
    return 0;
}

Status AllocationCache::free(const Entry& entry, const Words& arguments)
{
    constexpr std::size_t mostKept = 64;
    std::unique_lock lock(m_mutex);
    auto freed = m_inUse.extract(arguments[0]);
    lock.unlock();
    // Freeing waits for the GPU, and a program may rely on that.
    if (!freed || driver().synchronize() != 0)
        return entry.call(arguments);
    lock.lock();
    // A program whose sizes never repeat would otherwise fill the memory.
    if (m_kept.size() >= mostKept)
        freeKept();
    freed.mapped().freeing = entry;
    m_kept.insert({freed.mapped().wish, freed.mapped()});
    return 0;
}

void AllocationCache::freeKept()
{
    for (const auto& [wish, block] : m_kept)
        block.freeing.call({block.address});
    m_kept.clear();
}

} // namespace jetdyno::recorder
