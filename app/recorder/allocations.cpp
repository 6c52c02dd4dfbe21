#include "allocations.h"

#include "real_driver.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace jetdyno::recorder {
namespace {

Word resultOf(const Words& arguments, std::size_t index = 0)
{
    return arguments[index] != 0 ? *pointerAt(arguments[index]) : 0;
}

MemoryKind hostKindOf(const DriverFunction& function, const Words& arguments)
{
    constexpr Word isMapped = 2;
    return function.size != 0 && (arguments[2] & isMapped) != 0 ? MemoryKind::Mapped : MemoryKind::Pinned;
}

} // namespace

Allocation withKindOfVariable(Allocation variable)
{
    constexpr int isManagedAttribute = 8;
    if (Word isManaged = 0;
        driver().pointerAttribute(&isManaged, isManagedAttribute, variable.address) == 0 && isManaged != 0)
        variable.kind = MemoryKind::Managed;
    return variable;
}

std::uint64_t addGuard(const DriverFunction& function, Words& arguments)
{
    constexpr std::uint64_t guardBytes = 4096;
    const Role role = function.role;
    if (role == Role::AllocatePitched && arguments[2] > 0 && arguments[3] > 0) {
        ++arguments[3];
        return arguments[2];
    }
    const bool isPlain = role == Role::Allocate || role == Role::AllocateManaged || role == Role::AllocateHost ||
                         role == Role::AllocatePooled;
    if (!isPlain || arguments[1] == 0 || arguments[1] + guardBytes < guardBytes)
        return 0;
    arguments[1] += guardBytes;
    return guardBytes;
}

Allocation Allocations::follow(const DriverFunction& function, const Words& arguments, std::uint64_t guardBytes)
{
    switch (function.role) {
    case Role::Allocate:
        return add({resultOf(arguments), arguments[1], MemoryKind::Device, guardBytes});
    case Role::AllocatePitched:
        return add({resultOf(arguments), resultOf(arguments, 1) * arguments[3], MemoryKind::Device, guardBytes,
                    resultOf(arguments, 1), arguments[2]});
    case Role::AllocateManaged:
        return add({resultOf(arguments), arguments[1], MemoryKind::Managed, guardBytes});
    case Role::AllocateHost:
        return add({resultOf(arguments), arguments[1], hostKindOf(function, arguments), guardBytes});
    case Role::AllocatePooled:
        return add({resultOf(arguments), arguments[1], MemoryKind::Pooled, guardBytes});
    case Role::AllocateArray:
    case Role::AllocateArray3D:
        return addArray(resultOf(arguments), pointerAt(arguments[1]), function.role == Role::AllocateArray ? 2 : 3);
    case Role::Register:
        return add({arguments[0], arguments[1], hostKindOf(function, arguments)});
    case Role::MapRange:
        return add({arguments[0], arguments[1], MemoryKind::Pooled});
    case Role::RegisterResource:
        return {0, 0, MemoryKind::Graphics};
    case Role::MapResource:
        return add({resultOf(arguments), resultOf(arguments, 1), MemoryKind::Graphics, 0, 0, 0, arguments[2]});
    case Role::MapEglFrame:
        return addEglFrame(arguments[0], arguments[1]);
    case Role::MapExternal:
        return add({resultOf(arguments), pointerAt(arguments[2])[1], MemoryKind::Graphics});
    case Role::GetVariable:
        return add(
            withKindOfVariable({resultOf(arguments), resultOf(arguments, 1), MemoryKind::Device, 0, 0, 0, 0, 0, true}));
    case Role::Free:
        return remove(arguments[0]);
    case Role::FreeResource:
        return removeResource(arguments[0]);
    case Role::UnmapResources:
        for (std::uint32_t index = 0; index < static_cast<std::uint32_t>(arguments[0]); ++index)
            removeResource(pointerAt(arguments[1])[index]);
        break;
    case Role::MapHost:
        if (const Allocation* mapped = find(arguments[1]); mapped != nullptr && mapped->isOnHost())
            m_linear[mapped->address].kind = MemoryKind::Mapped;
        // Registered memory may have another address on the device.
        m_hasIndirectAccess = m_hasIndirectAccess || resultOf(arguments) != arguments[1];
        break;
    case Role::MakeTexture:
        m_hasIndirectAccess = true;
        break;
    case Role::MakeSurface:
    case Role::EndSurface:
        m_hasIndirectAccess = true;
        m_surfaces += function.role == Role::MakeSurface ? 1 : -1;
        break;
    case Role::EndContext:
        removeContext(arguments[0]);
        break;
    default:
        break;
    }
    return {0, 0, MemoryKind::None};
}

Allocation Allocations::add(Allocation allocation)
{
    if (allocation.address == 0 || allocation.bytes == 0)
        return allocation;
    // What lay there has gone with its context or its module.
    for (auto next = m_linear.lower_bound(allocation.address);
         next != m_linear.end() && next->first < allocation.address + allocation.bytes;)
        remove((next++)->first);
    if (const Allocation* earlier = find(allocation.address))
        remove(earlier->address);
    driver().currentContext(&allocation.context);
    m_totalBytes += allocation.bytes;
    return m_linear[allocation.address] = allocation;
}

/// The description is the array's extents, its format and its number of channels.
Allocation Allocations::addArray(Word handle, const Word* description, std::size_t dimensions)
{
    const auto format = static_cast<std::uint32_t>(description[dimensions]);
    std::uint64_t bytes = format == 0x01 || format == 0x08                     ? 1
                          : format == 0x02 || format == 0x09 || format == 0x10 ? 2
                                                                               : 4;
    bytes *= description[dimensions] >> 32U;
    for (std::size_t axis = 0; axis < dimensions; ++axis)
        bytes *= std::max<Word>(description[axis], 1);
    m_totalBytes += m_arrayBytes[handle] = bytes;
    return {handle, bytes, MemoryKind::Array};
}

Allocation Allocations::addEglFrame(Word frame, Word resource)
{
    struct EglFrame {
        std::array<Word, 3> planes;
        std::uint32_t width, height, depth, pitch, planeCount, channels, isPitched;
    };
    const EglFrame& mapped = *pointerAt<EglFrame>(frame);
    Allocation whole{0, 0, MemoryKind::Graphics};
    for (std::size_t plane = 0; mapped.isPitched != 0 && plane < std::min(mapped.planeCount, 3U); ++plane) {
        Allocation range{mapped.planes[plane], 0, MemoryKind::Graphics, 0, 0, 0, resource};
        if (driver().addressRange(&range.address, &range.bytes, mapped.planes[plane]) != 0 && mapped.planeCount == 1)
            range.bytes = std::uint64_t{mapped.pitch} * mapped.height;
        if (range.bytes == 0)
            m_unknownFrames[resource] = true;
        whole.bytes += range.address != std::exchange(whole.address, range.address) ? add(range).bytes : 0;
    }
    return whole;
}

Allocation Allocations::remove(Word address)
{
    Allocation removed{0, 0, MemoryKind::None};
    if (const auto linear = m_linear.extract(address))
        removed = linear.mapped();
    else if (const auto array = m_arrayBytes.extract(address))
        removed = {address, array.mapped(), MemoryKind::Array};
    m_totalBytes -= removed.bytes;
    return removed;
}

Allocation Allocations::removeResource(Word resource)
{
    m_unknownFrames.erase(resource);
    Allocation whole{0, 0, MemoryKind::Graphics};
    for (auto next = m_linear.begin(); next != m_linear.end();) {
        const Allocation& each = (next++)->second;
        whole.bytes += each.resource == resource ? remove(each.address).bytes : 0;
    }
    return whole;
}

/// A primary context is named by its device, which matches nothing. Its allocations stay until others take their place.
void Allocations::removeContext(Word context)
{
    for (auto next = m_linear.begin(); next != m_linear.end() && context != 0;) {
        if (const Allocation& each = (next++)->second; each.context == context)
            remove(each.address);
    }
}

const Allocation* Allocations::find(Word address) const
{
    auto next = m_linear.upper_bound(address);
    if (next == m_linear.begin())
        return nullptr;
    const Allocation& before = (--next)->second;
    return address < before.address + before.bytes ? &before : nullptr;
}

void Allocations::noteUpload(Word to, const void* from, std::uint64_t bytes)
{
    constexpr std::uint64_t mostBytesSearched = 1024;
    bool hasPointers = false;
    for (std::uint64_t offset = 0; offset + sizeof(Word) <= std::min(bytes, mostBytesSearched);
         offset += sizeof(Word)) {
        Word word = 0;
        std::memcpy(&word, static_cast<const char*>(from) + offset, sizeof(word));
        if (const Allocation* pointedTo = find(word))
            hasPointers = m_linear[pointedTo->address].isPointedTo = true;
    }
    if (!hasPointers)
        return;
    if (const Allocation* target = find(to); target != nullptr && !target->isVariable)
        m_linear[target->address].holdsPointers = true;
    else
        m_hasIndirectAccess = true;
}

std::uint64_t Allocations::reachOf(const std::vector<Word>* words) const
{
    if (hasUnknownFrame())
        return 0;
    if (words == nullptr)
        return m_totalBytes;
    std::set<Word> seen;
    std::uint64_t bytes = 0;
    bool isIndirect = m_hasIndirectAccess;
    for (const Word word : *words) {
        const Allocation* target = find(word);
        // An address that is none of ours is ordinary memory on a board whose GPU can use that, or another process's.
        if (target == nullptr && looksLikeAddress(word))
            return 0;
        if (target == nullptr || !seen.insert(target->address).second)
            continue;
        bytes += target->bytes;
        isIndirect = isIndirect || target->holdsPointers || target->isOnHost() || target->kind == MemoryKind::Managed;
    }
    return isIndirect && bytes > 0 ? m_totalBytes : bytes;
}

} // namespace jetdyno::recorder
