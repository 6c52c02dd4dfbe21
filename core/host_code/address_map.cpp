#include "core/host_code/address_map.h"

#include "core/support/arithmetic.h"
#include "core/support/lists.h"

#include <cstring>

namespace jetdyno {

AddressMap::AddressMap(const std::vector<Json>& events, const CallRequest& request,
                       const std::vector<LentBuffer>& buffers, GpuImplementation& frame)
{
    std::size_t blocks = 0;
    for (const Json& event : events) {
        if (event.contains("block") && !event.contains("launch")) {
            if (const std::optional<BufferAddress> place = request.blocks.at(blocks++))
                m_ranges[event.at("block")] = {event.at("bytes"), place, true};
        } else if (event.contains("allocation")) {
            m_ranges[event.at("allocation")] = {event.at("bytes")};
        } else if (event.contains("variable")) {
            addOnce(frame.variables, event.at("symbol").get<std::string>());
            const std::size_t index = placeOf(frame.variables, event.at("symbol").get<std::string>());
            m_ranges[event.at("variable")] = {event.at("bytes"), BufferAddress{BufferAddress::firstVariable + index}};
        } else if (event.contains("texture")) {
            m_ranges[event.at("texture")] = {0, BufferAddress{BufferAddress::texture, frame.textures.size()}};
            frame.textures.emplace_back();
        }
    }
    // Memory that is both uploaded and downloaded is the output, since an input must stay as it is.
    for (const int kind : {deviceToHost, hostToDevice}) {
        const char* side = kind == hostToDevice ? "to" : "from";
        for (const Json& copy : events) {
            const auto isAlike = [&](const Json& other) {
                return directionOf(other) == kind && other.at(side) == copy.at(side);
            };
            // An allocation that takes one frame after another is none of them.
            if (directionOf(copy) == kind && countWhere(events, isAlike) == 1 && !isFilledApart(events, copy))
                mergeWithBuffer(copy, buffers);
        }
    }
    for (const Json& event : events) {
        if (Range* range = event.contains("allocation") ? &m_ranges[event.at("allocation")] : nullptr;
            range != nullptr && !range->place) {
            const std::size_t guard = guardOfAllocation(range->bytes);
            const BufferAddress start{BufferAddress::scratch, roundUp<std::size_t>(frame.scratchBytes + guard, 512)};
            range->place = start;
            frame.scratchBytes = start.offset + range->bytes + guard;
            if (range->bytes > 0)
                frame.transfers.push_back({Transfer::When::Once, start, range->bytes});
        }
    }
}

int AddressMap::directionOf(const Json& event) const
{
    if (const int kind = event.value("copy", 0); kind != eitherWay)
        return kind;
    const auto isHosts = [&](const char* side) { return rangeAt(event.at(side)) == nullptr || lentAt(event.at(side)); };
    return rangeAt(event.at("from")) == nullptr ? hostToDevice
           : isHosts("from") == isHosts("to")   ? deviceToDevice
           : isHosts("from")                    ? hostToDevice
                                                : deviceToHost;
}

/// A memset of the allocation must not reach an input, nor an output after it has been downloaded.
bool AddressMap::isFilledApart(const std::vector<Json>& events, const Json& copy) const
{
    const bool isUpload = directionOf(copy) == hostToDevice;
    const auto* allocation = rangeAt(copy.at(isUpload ? "to" : "from"));
    bool isFilled = false;
    for (const Json& event : events) {
        if (!event.contains("to") || rangeAt(event.at("to")) != allocation)
            continue;
        const bool fills = event.contains("fill");
        const bool spoilsBuffer = fills && (isUpload || &event > &copy);
        const bool uploadsOverFill = isFilled && directionOf(event) == hostToDevice;
        if (spoilsBuffer || uploadsOverFill)
            return true;
        isFilled = isFilled || fills;
    }
    return false;
}

void AddressMap::mergeWithBuffer(const Json& copy, const std::vector<LentBuffer>& buffers)
{
    const bool isUpload = directionOf(copy) == hostToDevice;
    const std::optional<BufferAddress> lent = lentAt(copy.at(isUpload ? "from" : "to"));
    const std::uint64_t onDevice = copy.at(isUpload ? "to" : "from");
    const auto* found = rangeAt(onDevice);
    if (!lent || !lent->isInBuffer() || !buffers[lent->buffer].contents.empty() ||
        buffers[lent->buffer].hasChangedCopy || found == nullptr || found->second.place ||
        lent->offset < onDevice - found->first ||
        (copy.at("rows") != 1 && copy.at("to_pitch") != copy.at("from_pitch")))
        return;
    const BufferAddress start{lent->buffer, lent->offset - (onDevice - found->first)};
    // Two copies of one buffer may be changed apart.
    const auto isTaken = [&](const auto& other) {
        const std::optional<BufferAddress>& place = other.second.place;
        return !other.second.isLent && place && place->buffer == start.buffer && place->offset == start.offset;
    };
    if (start.offset + found->second.bytes <= buffers[start.buffer].bytes && !anyOf(m_ranges, isTaken))
        m_ranges[found->first].place = start;
}

const std::pair<const std::uint64_t, AddressMap::Range>* AddressMap::rangeAt(std::uint64_t address) const
{
    auto range = m_ranges.upper_bound(address);
    if (range == m_ranges.begin())
        return nullptr;
    --range;
    return address - range->first <= range->second.bytes ? &*range : nullptr;
}

std::optional<BufferAddress> AddressMap::placeAt(std::uint64_t address) const
{
    const auto* range = rangeAt(address);
    const std::optional<BufferAddress> start = range != nullptr ? range->second.place : std::nullopt;
    return start ? std::optional(*start + (address - range->first)) : std::nullopt;
}

std::optional<BufferAddress> AddressMap::lentAt(std::uint64_t address) const
{
    const auto* range = rangeAt(address);
    return range != nullptr && range->second.isLent ? placeAt(address) : std::nullopt;
}

KernelArgument AddressMap::withPointers(const std::vector<std::byte>& bytes) const
{
    KernelArgument argument(bytes.data(), bytes.size());
    for (std::size_t offset = 0; offset + sizeof(std::uint64_t) <= bytes.size(); offset += sizeof(std::uint64_t)) {
        std::uint64_t word = 0;
        std::memcpy(&word, &bytes[offset], sizeof(word));
        if (const std::optional<BufferAddress> place = placeAt(word)) {
            argument.pointers.emplace_back(offset, *place);
            std::fill_n(&argument.bytes[offset], sizeof(word), std::byte{});
        }
    }
    return argument;
}

} // namespace jetdyno
