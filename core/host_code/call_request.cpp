#include "core/host_code/call_request.h"

#include <fmt/core.h>

namespace jetdyno {

CallRequest requestFor(const BoundCall& call, const std::vector<LentBuffer>& buffers)
{
    CallRequest request;
    const auto addBlock = [&](std::optional<BufferAddress> place, std::size_t bytes,
                              const std::vector<std::byte>& contents) {
        request.blocks.push_back(place);
        request.text += fmt::format("\nblock {} {}", bytes, contents.empty() ? "-" : "");
        for (const std::byte each : contents)
            request.text += fmt::format("{:02x}", static_cast<unsigned>(each));
    };
    for (const KernelArgument& argument : call.arguments)
        addBlock(std::nullopt, argument.bytes.size(), argument.bytes);
    // With room to spare, so that an address still tells its buffer where the buffer's size was guessed too small.
    for (std::size_t index = 0; index < buffers.size(); ++index)
        addBlock(BufferAddress{index}, 16 * buffers[index].bytes, buffers[index].contents);
    const std::size_t scratchBlock = request.blocks.size();
    addBlock(BufferAddress{BufferAddress::scratch}, call.setUp.scratchBytes,
             std::vector<std::byte>(call.setUp.scratchBytes));
    for (std::size_t index = 0; index < call.setUp.textures.size(); ++index)
        addBlock(BufferAddress{BufferAddress::texture, index}, 0, {});

    const auto addPointers = [&](std::size_t block, std::size_t start, const KernelArgument& value) {
        for (const auto& [offset, to] : value.pointers) {
            const bool isTexture = to.buffer == BufferAddress::texture;
            const std::size_t target = to.isInBuffer() ? call.arguments.size() + to.buffer
                                       : isTexture     ? scratchBlock + 1 + to.offset
                                                       : scratchBlock;
            request.text +=
                fmt::format("\npointer {} {} {} {}", block, start + offset, target, isTexture ? 0 : to.offset);
        }
    };
    for (std::size_t index = 0; index < call.arguments.size(); ++index)
        addPointers(index, 0, call.arguments[index]);
    for (const Transfer& table : call.setUp.transfers) {
        if (table.to.buffer == BufferAddress::scratch)
            addPointers(scratchBlock, table.to.offset, table.contents);
    }
    return request;
}

std::vector<std::byte> bytesInHex(const std::string& text)
{
    const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; };
    std::vector<std::byte> bytes;
    for (std::size_t at = 0; at + 1 < text.size(); at += 2)
        bytes.push_back(static_cast<std::byte>(16 * digit(text[at]) + digit(text[at + 1])));
    return bytes;
}

} // namespace jetdyno
