#include "core/code/demangling.h"
#include "core/export/project_data.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

std::string textureText(const Texture& texture, const std::string& data)
{
    const char* kind = isFloating(texture.pixel.scalar)                ? "Float"
                       : startsWith(nameOf(texture.pixel.scalar), "u") ? "Unsigned"
                                                                       : "Signed";
    const char* memory = texture.memory == Texture::Memory::Array    ? "Array"
                         : texture.memory == Texture::Memory::Linear ? "Linear"
                                                                     : "Pitch2D";
    return fmt::format("textures.push_back(Texture({}, {}, {}, cudaChannelFormatKind{}, {}, {}, {}, "
                       "cudaResourceType{}, {}, {{{}, {}, {:d}, {:d}, {:d}}}));",
                       data, 8 * bytesOf(texture.pixel.scalar), texture.pixel.lanes, kind, texture.width,
                       texture.height, texture.pitch, memory, texture.isSurface, texture.addressModes[0],
                       texture.addressModes[1], texture.interpolates, texture.normalisesValues,
                       texture.normalisesCoordinates);
}

} // namespace

std::string addressText(BufferAddress address, const GpuImplementation& frame, const FrameLayout& layout)
{
    if (address.buffer == BufferAddress::texture)
        return fmt::format("(unsigned char*)textures[{}].handle", address.offset);
    if (address.isInVariable())
        return fmt::format("onDevice(::{}) + {}",
                           demangle(frame.variables.at(address.buffer - BufferAddress::firstVariable)).name,
                           address.offset);
    if (!address.isInBuffer())
        return fmt::format("scratchMemory() + {}", address.offset);
    const Buffer& buffer = layout.buffers.at(address.buffer);
    return fmt::format("{} + {}", buffer.isWritten() ? "writtenMemory" : "readMemory", buffer.offset + address.offset);
}

std::string bytesText(const KernelArgument& value, const GpuImplementation& frame, const FrameLayout& layout)
{
    std::string text = "Bytes({";
    for (const std::byte each : value.bytes)
        text += fmt::format("{},", static_cast<int>(each));
    text += "})";
    for (const auto& [offset, address] : value.pointers)
        text += fmt::format(".withPointer({}, {})", offset, addressText(address, frame, layout));
    return text;
}

std::vector<std::string> transferLines(Transfer::When when, const GpuImplementation& frame, const FrameLayout& layout,
                                       std::size_t afterLaunches)
{
    std::vector<std::string> lines;
    for (const Texture& texture : when == Transfer::When::Once ? frame.textures : std::vector<Texture>{})
        lines.push_back(textureText(texture, addressText(texture.data, frame, layout)));
    for (const Transfer& each : frame.transfers) {
        if (each.when != when || each.afterLaunches != afterLaunches)
            continue;
        const std::string to = addressText(each.to, frame, layout);
        if (!each.contents.bytes.empty())
            lines.push_back(fmt::format("cudaMemcpyAsync({}, {}.all.data(), {}, cudaMemcpyHostToDevice, onStream);", to,
                                        bytesText(each.contents, frame, layout), each.rowBytes));
        else if (each.from && each.rows == 1)
            lines.push_back(fmt::format("cudaMemcpyAsync({}, {}, {}, cudaMemcpyDefault, onStream);", to,
                                        addressText(*each.from, frame, layout), each.rowBytes));
        else if (each.from)
            lines.push_back(fmt::format("cudaMemcpy2DAsync({}, {}, {}, {}, {}, {}, cudaMemcpyDefault, onStream);", to,
                                        each.toPitch, addressText(*each.from, frame, layout), each.fromPitch,
                                        each.rowBytes, each.rows));
        else if (each.rows == 1)
            lines.push_back(fmt::format("cudaMemsetAsync({}, {}, {}, onStream);", to, each.fill, each.rowBytes));
        else
            lines.push_back(fmt::format("cudaMemset2DAsync({}, {}, {}, {}, {}, onStream);", to, each.toPitch, each.fill,
                                        each.rowBytes, each.rows));
    }
    // With its static part, a kernel's shared memory may come to more than it gets unasked.
    for (const Launch& launch : when == Transfer::When::Once ? frame.launches : std::vector<Launch>{}) {
        if (launch.sharedBytes > 16 * 1024)
            lines.push_back(fmt::format("cudaFuncSetAttribute(::{}, cudaFuncAttributeMaxDynamicSharedMemorySize, {});",
                                        launch.code.entry, launch.sharedBytes));
    }
    return lines;
}

} // namespace jetdyno
