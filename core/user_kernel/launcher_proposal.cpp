#include "core/user_kernel/launcher_proposal.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// "width / 2" for 960.
std::string formulaFor(double value, const char* name, double whole)
{
    for (const int factor : {2, 3, 4, 8, 16}) {
        if (value * factor == whole || value == whole * factor)
            return fmt::format("{} {} {}", name, value < whole ? '/' : '*', factor);
    }
    return value == whole ? name : fmt::format("{}", value);
}

/// The size that the kernel is told its output has; empty if that is the image's.
std::string outputSizeOf(const SeenKernel& kernel, Dim3 probeSize)
{
    Tokens sides{"width", "height"};
    for (const KernelParameter& parameter : kernel.signature.parameters) {
        const std::vector<std::byte>& bytes = kernel.launch.arguments[parameter.argument].bytes;
        if (parameter.passing != Passing::Value || !parameter.type || parameter.type->bytes() != bytes.size() ||
            !namesOutputSize(parameter.name))
            continue;
        const std::string side = proposeNumbers(parameter, kernel.signature, kernel.uses).text;
        const double value = loadValue(parameter.type->scalar, bytes.data());
        if (value >= 1 && (side == "width" || side == "height"))
            sides[side == "width" ? 0 : 1] =
                formulaFor(value, side.c_str(), side == "width" ? probeSize.x : probeSize.y);
    }
    return sides == Tokens{"width", "height"} ? "" : join(sides, ", ");
}

bool namesBlockSide(const KernelParameter& parameter)
{
    const std::string name = lowerCase(parameter.name);
    return parameter.type.value_or(ValueType{}).lanes == 1 && !hasWord(parameter.name, {"blocks"}) &&
           (contains(name, "block") || contains(name, "threads"));
}

/// What the kernels that get the buffer suggest for it.
std::optional<Proposal::Item> proposeFromKernels(const BoundBuffer& buffer, std::size_t index, const BufferUse& copies,
                                                 const std::vector<SeenKernel>& kernels, const Signature& callee,
                                                 Dim3 probeSize)
{
    KernelParameter parameter = buffer.argument->parameter;
    Signature named = callee;
    std::optional<PointerUse> use;
    std::string size = join(slice(buffer.argument->shape, 0, 2), ", ");
    for (const SeenKernel& kernel : kernels) {
        for (const KernelParameter& own : filtered(kernel.signature.parameters, [](const KernelParameter& each) {
                 return each.passing == Passing::Pointer;
             })) {
            const auto& pointers = kernel.launch.arguments[own.argument].pointers;
            if (pointers.empty() || pointers.front().second.buffer != index)
                continue;
            const PointerUse& next = kernel.uses.at(own.name);
            if (!use) {
                use = next;
                parameter.type = parameter.type ? parameter.type : own.type;
                // A part of the buffer says nothing of the whole, as a luma plane says nothing of its frame.
                parameter.name +=
                    pointers.front().second.offset == 0 && !hasWord(own.name, {"y", "luma"}) ? "_" + own.name : "";
                named.name += "_" + kernel.signature.name;
            }
            use->role = use->role == Role::In && isWritten(next.role) ? Role::InOut : use->role;
            size = size.empty() && isWritten(next.role) ? outputSizeOf(kernel, probeSize) : size;
        }
    }
    if (!use && copies.uploadedBytes + copies.downloadedBytes == 0)
        return std::nullopt;
    PointerUse settled = use.value_or(PointerUse{});
    if (copies.downloadedBytes > 0)
        settled = {copies.uploadedBytes > 0       ? Role::InOut
                   : settled.role == Role::Zeroed ? Role::Zeroed
                                                  : Role::Out,
                   false, settled.channels};
    else if (copies.uploadedBytes > 0 || parameter.pointsToConst)
        settled = {isWritten(settled.role) && !parameter.pointsToConst ? Role::InOut : Role::In, false,
                   settled.channels};
    else if (const std::optional<Role> role = roleInName(buffer.name); settled.isWeak && role)
        settled = {*role, false, settled.channels};
    // A kernel may read a camera's bytes as words.
    KernelParameter untyped = parameter;
    untyped.type = buffer.argument->parameter.type;
    if (Proposal::Item frame = proposeBuffer(untyped, settled, named, size);
        parseArgument(untyped, frame.text).rawFormat)
        return frame;
    Proposal::Item item = proposeBuffer(parameter, settled, named, size);
    if (!buffer.argument->parameter.type && parameter.type && !contains(item.text, ":"))
        item.text.insert(std::min(item.text.find_first_of("[{"), item.text.size()), ":" + toText(*parameter.type));
    return item;
}

/// With the type that a kernel reads or writes through it.
std::optional<Proposal::Item> proposeForTexture(const BoundBuffer& buffer, std::size_t index, const Observation& seen,
                                                const std::vector<SeenKernel>& kernels)
{
    for (const SeenKernel& kernel : kernels) {
        for (const KernelParameter& own : kernel.signature.parameters) {
            const auto& pointers = kernel.launch.arguments[own.argument].pointers;
            if (own.passing != buffer.argument->parameter.passing || !own.type || pointers.empty() ||
                pointers.front().second.buffer != BufferAddress::texture ||
                seen.frame.textures.at(pointers.front().second.offset).data.buffer != index)
                continue;
            Proposal::Item item = proposeBuffer(own, kernel.uses.at(own.name), kernel.signature, "");
            item.text.insert(std::min(item.text.find('+'), item.text.size()), ":" + toText(*own.type));
            return item;
        }
    }
    return std::nullopt;
}

/// A buffer is as large as what the launcher copies of it.
Proposal::Item proposeFromCopies(const BoundBuffer& buffer, const BufferUse& copies, Proposal::Item item,
                                 Dim3 probeSize, bool isFirstCall)
{
    const std::size_t bytes = std::max(copies.uploadedBytes, copies.downloadedBytes);
    const std::string role = item.text.substr(0, item.text.find_first_of(":[{"));
    const bool fits = bytes <= buffer.bytes() && bytes + (buffer.pitch - buffer.rowBytes()) >= buffer.bytes();
    // A copy fits any buffer whose pitch the launcher is told, so what the kernels suggest gets its turn.
    if (bytes == 0 || (fits && (isFirstCall || role != nameOf(buffer.use))))
        return item;
    if (fits)
        return {buffer.argument->text, item.isWeak && !buffer.argument->isImage() && !buffer.isWritten()};
    const ValueType type = buffer.argument->parameter.type.value_or(ValueType{buffer.pixel.scalar});
    const std::size_t image =
        static_cast<std::size_t>(buffer.argument->isImage() ? buffer.imageSize.count() : probeSize.count()) *
        type.bytes();
    const std::string shape =
        buffer.argument->shape.empty() ? "" : "[" + join(slice(buffer.argument->shape, 0, 2), ", ") + "]";
    const auto times = static_cast<int>(bytes / image);
    if (2 * bytes == 3 * image && type.bytes() == 1)
        return {role + ":nv12" + shape};
    if (bytes % image == 0 && times > 4 && role == "in")
        return {fmt::format("frames:{}[{}]", toText(type), times)};
    if (bytes % image == 0 && times * type.lanes <= 64)
        return {role + ":" + toText(ValueType{type.scalar, type.lanes * times}) + shape};
    const std::size_t length = std::max<std::size_t>(bytes / type.bytes(), 1);
    return {fmt::format("{}:{}[{}]", role == "frames" ? "in" : role, toText(type),
                        formulaFor(static_cast<double>(length), "pixels", static_cast<double>(probeSize.count()))),
            role == "in"};
}

} // namespace

std::vector<SeenKernel> kernelsIn(const Observation& seen, const SourceOutline& outline)
{
    std::vector<SeenKernel> kernels;
    for (const Launch& launch : seen.frame.launches) {
        try {
            const Signature signature = outline.signatureOf(launch.code.entry);
            if (signature.parameters.size() == launch.arguments.size())
                kernels.push_back({launch, signature, pointerUsesOf(signature)});
        } catch (const InputError&) {
            // A library's kernel, or an overload, tells nothing.
        }
        if (kernels.size() > 50)
            break;
    }
    return kernels;
}

void proposeLaunchSettings(CallReading& reading)
{
    for (std::size_t index = 0; index < reading.callee.parameters.size(); ++index) {
        const KernelParameter& parameter = reading.callee.parameters[index];
        Proposal::Item& item = reading.proposal.arguments[index];
        if (parameter.passing != Passing::Value || !item.isWeak || parameter.isChoice)
            continue;
        if (contains(parameter.declaration, "&") && !contains(parameter.declaration, "const") &&
            hasWord(parameter.name, {"elapsed", "time", "ms", "milliseconds", "seconds", "duration"}))
            item = {"0"};
        else if (namesBlockSide(parameter))
            item.text = "16";
    }
}

std::vector<Proposal::Item> correctedBy(const Observation& seen, const UserKernel& kernel, const KernelCall& call,
                                        const std::vector<SeenKernel>& kernels, Dim3 probeSize, bool isFirstCall)
{
    std::vector<Proposal::Item> items = kernel.reading.proposal.arguments;
    for (std::size_t index = 0; index < call.buffers().size(); ++index) {
        const BoundBuffer& buffer = call.buffers()[index];
        const Passing passing = buffer.argument->parameter.passing;
        Proposal::Item& item = items[static_cast<std::size_t>(buffer.argument - kernel.arguments.data())];
        if (kernel.isGiven(*buffer.argument) || passing == Passing::Table ||
            kernel.signature().isBesideData(buffer.argument->parameter))
            continue;
        if (passing != Passing::Pointer)
            item = proposeForTexture(buffer, index, seen, kernels).value_or(item);
        // What the CPU reads beside two other buffers is a few numbers, such as weights.
        else if (seen.touched == index && call.buffers().size() > 2 && &buffer != &call.mainOutput())
            item = {fmt::format("in:{}[1024]", toText(ValueType{buffer.pixel.scalar})), true};
        else if (seen.problem.empty())
            item = proposeFromCopies(
                buffer, seen.uses[index],
                proposeFromKernels(buffer, index, seen.uses[index], kernels, kernel.signature(), probeSize)
                    .value_or(item),
                probeSize, isFirstCall);
    }
    // A count that grew with the buffers would make the launcher's copies grow again.
    const bool copies =
        anyOf(seen.uses, [](const BufferUse& each) { return each.uploadedBytes + each.downloadedBytes > 0; });
    for (std::size_t index = 0; index < items.size() && copies && items != kernel.reading.proposal.arguments; ++index) {
        if (items[index].text == "count" && call.explain(kernel.arguments[index]) == std::to_string(probeSize.count()))
            items[index].text = "pixels";
    }
    const bool hasRowOf16 = anyOf(seen.frame.launches, [](const Launch& each) { return each.block == Dim3{16}; });
    for (std::size_t index = 0; index < items.size() && hasRowOf16; ++index) {
        if (items[index] == Proposal::Item{"16", true} && namesBlockSide(kernel.arguments[index].parameter))
            items[index].text = "256";
    }
    return items;
}

} // namespace jetdyno
