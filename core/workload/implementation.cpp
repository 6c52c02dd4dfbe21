#include "core/workload/implementation.h"

#include <cstring>

namespace jetdyno {

DeviceAddresses addressesOf(const FrameLayout& layout, std::uint64_t inputs, std::uint64_t output,
                            std::uint64_t scratch)
{
    DeviceAddresses addresses{{}, scratch};
    for (const Buffer& buffer : layout.buffers)
        addresses.buffers.push_back((buffer.isWritten() ? output : inputs) + buffer.offset);
    return addresses;
}

std::uint64_t DeviceAddresses::of(BufferAddress address) const
{
    if (address.buffer == BufferAddress::texture)
        return textures.at(address.offset);
    return address.offset + (address.isInBuffer()     ? buffers.at(address.buffer)
                             : address.isInVariable() ? variables.at(address.buffer - BufferAddress::firstVariable)
                                                      : scratch);
}

KernelArgument::KernelArgument(const void* value, std::size_t size) : bytes(size)
{
    std::memcpy(bytes.data(), value, size);
}

void KernelArgument::bind(const DeviceAddresses& addresses)
{
    for (const auto& [offset, place] : pointers) {
        const std::uint64_t address = addresses.of(place);
        std::memcpy(&bytes.at(offset), &address, sizeof(address));
    }
}

int GpuImplementation::launchCount() const
{
    int count = 0;
    for (const Launch& launch : launches)
        count += launch.times;
    return count;
}

} // namespace jetdyno
