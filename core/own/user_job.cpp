#include "core/own/user_job.h"

#include "core/support/arithmetic.h"

#include <cstring>
#include <filesystem>
#include <utility>

namespace jetdyno {
namespace {

constexpr std::size_t rowBytes = 4096;

enum class Part { Read, Updated, Written };

Part partOf(const Buffer& buffer)
{
    return isUpdatedInPlace(buffer.role) ? Part::Updated : isWritten(buffer.role) ? Part::Written : Part::Read;
}

/// Of the buffers of that part which come before `end`, each aligned as an allocation of its own would be.
std::size_t bytesIn(const KernelCall& call, Part part, const Buffer* end = nullptr)
{
    std::size_t bytes = 0;
    for (const Buffer& buffer : call.buffers()) {
        if (&buffer == end)
            break;
        bytes += partOf(buffer) == part ? roundUp<std::size_t>(buffer.bytes(), 512) : 0;
    }
    return bytes;
}

FrameLayout layoutFor(const KernelCall& call)
{
    const auto rowsFor = [&](Part part) {
        const std::size_t rows = divideRoundingUp(bytesIn(call, part), rowBytes);
        if (rows > 1U << 29U)
            throw InputError("its buffers would need terabytes");
        return static_cast<int>(rows);
    };
    FrameLayout layout;
    layout.input = {rowBytes, std::max(rowsFor(Part::Read), 1), {}};
    layout.inputCount = rowsFor(Part::Read) > 0 ? 1 : 0;
    layout.updatedRows = rowsFor(Part::Updated);
    layout.output = {rowBytes, layout.updatedRows + rowsFor(Part::Written), {}};
    return layout;
}

std::shared_ptr<Image> zeros(const ImageFormat& format)
{
    auto image = std::make_shared<Image>(format);
    std::memset(image->mutableView().data, 0, format.bytes());
    return image;
}

} // namespace

UserJob::UserJob(const UserKernel& kernel, KernelCall call)
    : Job(layoutFor(call)), m_kernel(kernel), m_call(std::move(call))
{
}

std::size_t UserJob::offsetOf(const Buffer& buffer) const
{
    return (partOf(buffer) == Part::Written ? layout().updatedBytes() : 0) + bytesIn(m_call, partOf(buffer), &buffer);
}

PackedFrame UserJob::pack(const ImageSet& inputs) const
{
    const auto read = zeros(layout().input);
    const auto updated = zeros({rowBytes, std::max(layout().updatedRows, 1), {}});
    for (const Buffer& buffer : m_call.buffers()) {
        if (partOf(buffer) == Part::Written)
            continue;
        std::byte* start = (partOf(buffer) == Part::Read ? read : updated)->mutableView().data + offsetOf(buffer);
        for (const Values& frame : m_call.contentsOf(buffer, inputs))
            frame.copyTo(std::exchange(start, start + buffer.frameStride), buffer.pitch);
    }
    return {{{}, {read}}, layout().updatedRows > 0 ? updated : nullptr};
}

std::size_t UserJob::bytesMoved() const
{
    std::size_t bytes = 0;
    for (const Buffer& buffer : m_call.buffers())
        bytes +=
            buffer.width * buffer.height * buffer.frames * buffer.pixel.bytes() * (buffer.role == Role::InOut ? 2 : 1);
    return bytes;
}

void UserJob::computeReference(const std::vector<ImageView>& /*inputs*/, const MutableImageView& /*output*/,
                               RowRange /*rows*/) const
{
    throw InputError(m_kernel.workload.name + " runs only on a GPU");
}

void UserJob::runOnCpu(const std::string& /*variant*/, const CpuTarget& /*cpu*/, const std::vector<ImageView>& inputs,
                       const MutableImageView& output) const
{
    computeReference(inputs, output, allRows());
}

KernelSource UserJob::kernel(const KernelChoice& choice) const
{
    KernelSource source = sourceOf(m_kernel.package, definesFor(m_kernel.binding(), choice));
    for (const Argument& argument : m_kernel.arguments)
        source.own->argumentBytes.push_back(argument.role ? sizeof(std::uint64_t) : argument.type.bytes());

    return source;
}

KernelArguments UserJob::arguments(const DeviceFrame& frame, RowRange /*rows*/) const
{
    std::vector<std::uint64_t> addresses;
    for (const Buffer& buffer : m_call.buffers())
        addresses.push_back((isWritten(buffer.role) ? frame.output : frame.inputs) + offsetOf(buffer));
    return m_call.arguments(addresses);
}

KernelSource sourceOf(const KernelPackage& package, const std::map<std::string, std::string>& defines)
{
    const Binding& binding = package.binding;
    OwnSource own{package.text, binding.flags};
    // Headers that were not at hand may be where it is compiled.
    for (const std::string& folder : binding.includeFolders)
        own.flags.push_back("-I" + (std::filesystem::path(package.path).parent_path() / folder).string());
    return {package.path, binding.kernel, defines, std::move(own)};
}

} // namespace jetdyno
