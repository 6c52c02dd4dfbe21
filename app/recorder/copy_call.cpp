#include "copy_call.h"

#include "real_driver.h"

#include <algorithm>
#include <cstring>

namespace jetdyno::recorder {
namespace {

constexpr std::uint32_t hostType = 1;
constexpr std::uint32_t unifiedType = 4;

/// CUDA_MEMCPY2D has two sides of x, y, type, host address, device address, array and pitch, then a width and a height.
constexpr std::size_t flatSideWords = 7;
using FlatDescription = std::array<Word, 2 * flatSideWords + 2>;

MemoryKind kindOnHost(const Allocations& allocations, Word address)
{
    const Allocation* known = allocations.find(address);
    return known == nullptr                     ? MemoryKind::Pageable
           : known->kind == MemoryKind::Managed ? MemoryKind::Managed
           : known->isOnHost()                  ? MemoryKind::Pinned
                                                : MemoryKind::Device;
}

/// For an address that may be on either side.
MemoryKind kindAnywhere(const Allocations& allocations, Word address)
{
    constexpr int memoryTypeAttribute = 2;
    const MemoryKind kind = kindOnHost(allocations, address);
    if (std::uint32_t type = 0;
        kind == MemoryKind::Pageable && driver().pointerAttribute(&type, memoryTypeAttribute, address) == 0)
        return type == hostType ? MemoryKind::Pinned : MemoryKind::Device;
    return kind == MemoryKind::Managed ? MemoryKind::Device : kind;
}

} // namespace

CopyCall::CopyCall(const Entry& entry, const Words& arguments, const Allocations& allocations)
    : m_entry(entry), m_arguments(arguments)
{
    const DriverFunction& function = *entry.function;
    const auto host = static_cast<std::size_t>(function.host);
    if (function.role == Role::Copy2D || function.role == Role::Copy3D) {
        readDescription(allocations, function.role == Role::Copy2D);
        return;
    }
    m_bytes = function.role == Role::BatchCopy ? 0 : arguments[static_cast<std::size_t>(function.size)];
    m_to.address = arguments[0];
    if (function.role == Role::Upload) {
        m_from = {arguments[host], kindOnHost(allocations, arguments[host]), host};
    } else if (function.role == Role::Download) {
        m_to.kind = kindOnHost(allocations, arguments[0]);
    } else if (function.role == Role::AnyCopy) {
        m_to.kind = kindAnywhere(allocations, arguments[0]);
        m_from = {arguments[1], kindAnywhere(allocations, arguments[1]), 1};
    }
}

/// A side of CUDA_MEMCPY3D also has a z and a level before its type, and two more words at its end.
void CopyCall::readDescription(const Allocations& allocations, bool isFlat)
{
    m_description = pointerAt(m_arguments[0]);
    if (m_description == nullptr)
        return;
    const std::size_t sideWords = isFlat ? flatSideWords : 11;
    std::size_t typeIndex = isFlat ? 2 : 4;
    for (Side* side : {&m_from, &m_to}) {
        const auto type = static_cast<std::uint32_t>(m_description[typeIndex]);
        side->index = typeIndex + (type == hostType ? 1 : 2);
        side->address = m_description[side->index];
        side->kind = type == hostType      ? kindOnHost(allocations, side->address)
                     : type == unifiedType ? kindAnywhere(allocations, side->address)
                                           : MemoryKind::Device;
        typeIndex += sideWords;
    }
    const Word* extent = m_description + 2 * sideWords;
    m_bytes = extent[0] * extent[1] * (isFlat ? 1 : extent[2]);
}

CopyDirection CopyCall::direction() const
{
    if (m_entry.function->role == Role::BatchCopy)
        return CopyDirection::None;
    if (m_from.kind == MemoryKind::Device)
        return m_to.kind == MemoryKind::Device ? CopyDirection::OnDevice : CopyDirection::Download;
    return m_to.kind == MemoryKind::Device ? CopyDirection::Upload : CopyDirection::OnHost;
}

std::optional<LoggedCopyTiming> CopyCall::timeAgainstPinned(Word stream) const
{
    if (m_entry.function->role == Role::Copy3D || m_bytes == 0)
        return std::nullopt;
    const bool isUpload = direction() == CopyDirection::Upload;
    Words pinnedArguments = m_arguments;
    FlatDescription description{};
    std::uint64_t spanBytes = m_bytes;
    if (m_description != nullptr) {
        std::copy_n(m_description, description.size(), description.begin());
        const Word* side = m_description + (isUpload ? 0 : flatSideWords);
        spanBytes = (side[1] + description.back() - 1) * side[6] + side[0] + description[2 * flatSideWords];
        pinnedArguments[0] = addressOf(description.data());
    }
    Word& pinned = m_description != nullptr ? description[hostSide().index] : pinnedArguments[hostSide().index];
    if (driver().synchronizeStream(stream) != 0 || driver().allocatePinned(&pinned, spanBytes, 0) != 0)
        return std::nullopt;
    if (isUpload)
        std::memcpy(pointerAt(pinned), pointerAt(hostAddress()), spanBytes);

    bool hasFailed = false;
    const auto timed = [&](const Words& arguments) {
        const std::int64_t startNs = nowNs();
        hasFailed = m_entry.call(arguments) != 0 || driver().synchronizeStream(stream) != 0 || hasFailed;
        return nowNs() - startNs;
    };
    LoggedCopyTiming timing{m_bytes, isUpload ? 1U : 0U};
    timed(pinnedArguments);
    timed(m_arguments);
    for (std::size_t round = 0; round < LoggedCopyTiming::rounds; ++round) {
        timing.pinnedNs[round] = timed(pinnedArguments);
        timing.pageableNs[round] = timed(m_arguments);
    }
    driver().freePinned(pinned);
    return hasFailed ? std::nullopt : std::optional(timing);
}

} // namespace jetdyno::recorder
