#pragma once

#include "core/host_code/call_request.h"

namespace jetdyno {

/// cudaMemcpyKind.
constexpr int hostToDevice = 1;
constexpr int deviceToHost = 2;
constexpr int deviceToDevice = 3;
constexpr int eitherWay = 4;

/// What the addresses of one run of a host program stand for in a frame. An allocation that only holds a copy of a
/// buffer is that buffer, and any other is scratch memory.
class AddressMap {
public:
    /// Adds the scratch memory, the variables and the places of the textures to `frame`.
    AddressMap(const std::vector<Json>& events, const CallRequest& request, const std::vector<LentBuffer>& buffers,
               GpuImplementation& frame);

    /// Unset for the host's own memory.
    std::optional<BufferAddress> placeAt(std::uint64_t address) const;
    /// The same, if the address is that of a buffer as the launcher was given it.
    std::optional<BufferAddress> lentAt(std::uint64_t address) const;
    /// The cudaMemcpyKind of an event, by its addresses if it leaves that open; 0 if it is no copy.
    int directionOf(const Json& event) const;
    /// Each aligned word of them that is an address becomes a pointer.
    KernelArgument withPointers(const std::vector<std::byte>& bytes) const;

private:
    struct Range {
        std::size_t bytes = 0;
        std::optional<BufferAddress> place = {};
        bool isLent = false;
    };

    const std::pair<const std::uint64_t, Range>* rangeAt(std::uint64_t address) const;
    bool isFilledApart(const std::vector<Json>& events, const Json& copy) const;
    void mergeWithBuffer(const Json& copy, const std::vector<LentBuffer>& buffers);

    std::map<std::uint64_t, Range> m_ranges;
};

} // namespace jetdyno
