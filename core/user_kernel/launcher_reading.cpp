#include "core/user_kernel/kernel_call.h"
#include "core/user_kernel/kernel_files.h"
#include "core/user_kernel/read_call.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// A kernel as the launcher was seen to launch it.
struct SeenKernel {
    const Launch& launch;
    Signature signature;
    PointerUses uses;
};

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

/// A variable that the launcher fills is no value of the binding's.
void dropFilledVariables(CallReading& reading, const std::vector<std::string>& filled)
{
    Signature& callee = reading.callee;
    for (const std::string& symbol : filled) {
        const std::size_t index = placeOf(callee.variables, symbol);
        const std::size_t argument = callee.argumentCount() + index;
        if (index == callee.variables.size())
            continue;
        for (std::size_t at = callee.parameters.size(); at-- > 0 && callee.parameters[at].argument >= argument;) {
            if (callee.parameters[at].argument-- == argument) {
                callee.parameters.erase(callee.parameters.begin() + static_cast<std::ptrdiff_t>(at));
                reading.proposal.arguments.erase(reading.proposal.arguments.begin() + static_cast<std::ptrdiff_t>(at));
            }
        }
        callee.variables.erase(callee.variables.begin() + static_cast<std::ptrdiff_t>(index));
        callee.argumentBytes.erase(callee.argumentBytes.begin() + static_cast<std::ptrdiff_t>(argument));
    }
}

/// Whether the kernel that the user names is this one, however its types are spelt.
bool isInstance(const std::string& asked, const std::string& launched)
{
    const auto argumentsOf = [](const std::string& name) {
        const Tokens tokens = tokenise(name);
        Tokens arguments;
        for (const Tokens& each : splitList(within(tokens, placeOf(tokens, "<")))) {
            const std::optional<ValueType> type = recogniseType(each);
            arguments.push_back(type ? toText(*type) : join(each, ""));
        }
        return arguments;
    };
    const Tokens wanted = argumentsOf(asked);
    return plainNameOf(asked) == plainNameOf(launched) && wanted == slice(argumentsOf(launched), 0, wanted.size());
}

void noteLaunches(CallReading& reading, const Observation& seen, const std::string& wanted,
                  const SourceOutline& outline)
{
    const std::vector<Launch>& launches = seen.frame.launches;
    const auto threadsOf = [](const Launch& each) {
        return static_cast<double>(each.grid.count()) * static_cast<double>(each.block.count());
    };
    const auto main =
        wanted.empty() ? std::max_element(launches.begin(), launches.end(),
                                          [&](const Launch& a, const Launch& b) { return threadsOf(a) < threadsOf(b); })
                       : findWhere(launches, [&](const Launch& each) { return isInstance(wanted, each.code.entry); });
    if (main == launches.end())
        throw InputError("with these arguments it launches {}, and not {}", launches.front().code.entry, wanted);
    reading.kernel = main->code.entry;
    reading.proposal.block =
        findWhere(launches, [&](const Launch& each) { return each.code.entry == reading.kernel; })->block;
    reading.skipped = seen.skipped;
    for (const SeenKernel& kernel : kernelsIn(seen, outline)) {
        for (const KernelParameter& each : kernel.signature.parameters) {
            if ((each.passing == Passing::Texture || each.passing == Passing::Surface) &&
                kernel.launch.arguments[each.argument].pointers.empty())
                throw InputError("other code has to make its texture or surface '{}' first", each.name);
        }
        for (const std::string& pitch : readBareKernel(kernel.signature, outline).unusedPitches)
            addOnce(reading.unusedPitches, pitch);
    }
    if (!seen.skipped.empty())
        reading.notes.push_back("the file does not define " + joinFirst(seen.skipped, 3) +
                                ", which gave its launcher 0");
    reading.skippedLater = filtered(seen.skippedLater, [](const std::string& name) {
        return !hasWord(name, {"check", "error", "assert", "log"});
    });
    if (!reading.skippedLater.empty())
        reading.notes.push_back("the file does not define " + joinFirst(reading.skippedLater, 3) +
                                ", so what that does after the last launch is not timed");
    if (seen.streams > 1)
        reading.notes.push_back(
            fmt::format("its launcher uses {} streams, and here its kernels run one after another", seen.streams));
    dropFilledVariables(reading, seen.filledVariables);
}

void noteCopies(CallReading& reading, const Observation& seen, const KernelCall& call, const SourceOutline& outline)
{
    const std::vector<SeenKernel> kernels = kernelsIn(seen, outline);
    Tokens copied;
    for (std::size_t index = 0; index < call.buffers().size(); ++index) {
        const auto writesIt = [&](const SeenKernel& kernel) {
            return anyOf(kernel.signature.parameters, [&](const KernelParameter& own) {
                const auto& pointers = kernel.launch.arguments[own.argument].pointers;
                return own.passing == Passing::Pointer && !pointers.empty() &&
                       pointers.front().second.buffer == index && isWritten(kernel.uses.at(own.name).role) &&
                       !kernel.uses.at(own.name).isWeak;
            });
        };
        const auto copiesIt = [&](const Transfer& each) {
            return each.from && each.when != Transfer::When::InFrame &&
                   (each.from->buffer == index || each.to.buffer == index);
        };
        const BoundBuffer& buffer = call.buffers()[index];
        if (!buffer.isWritten() && seen.uses[index].uploadedBytes > 0 && anyOf(kernels, writesIt))
            reading.changedCopies.push_back(buffer.name);
        if (buffer.argument->isImage() &&
            (isAmong(buffer.name, reading.changedCopies) || anyOf(seen.frame.transfers, copiesIt)))
            copied.push_back("'" + buffer.name + "'");
    }
    if (!copied.empty())
        reading.notes.push_back("its launcher's copies of " + joinFirst(copied, 3) +
                                " are made within the GPU here, and add to the time from host to host");
}

/// A launcher may be told its block, and may have references for handing back how long it took.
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
                                        const SourceOutline& outline, Dim3 probeSize, bool isFirstCall)
{
    const std::vector<SeenKernel> kernels = kernelsIn(seen, outline);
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

/// Calls the launcher until what it does agrees with the proposal.
CallReading refined(KernelPackage package, const CallReading& first, const SourceOutline& outline, Dim3 probeSize)
{
    constexpr int mostRounds = 6;
    CallReading& reading = package.reading.emplace(first);
    for (int round = 1;; ++round) {
        const SharedKernel kernel = bindKernel(package);
        const KernelCall call(*kernel, {probeSize.x, probeSize.y, kernel->workload.scenePixel},
                              kernel->workload.sceneFrames);
        const Observation seen = call.observe({});
        const std::vector<Proposal::Item> items = correctedBy(seen, *kernel, call, outline, probeSize, round == 1);
        if (round < mostRounds && std::exchange(reading.proposal.arguments, items) != items)
            continue;
        if (!seen.problem.empty())
            throw InputError("it " + seen.problem);
        noteLaunches(reading, seen, package.binding.kernel, outline);
        noteCopies(reading, seen, call, outline);
        return reading;
    }
}

CallReading refined(const KernelPackage& package, const CallReading& first, const SourceOutline& outline)
{
    try {
        return refined(package, first, outline, {1920, 1080});
    } catch (const InputError& error) {
        try {
            // A launcher may take only multiples of its tile, and these are multiples of 256.
            return refined(package, first, outline, {2304, 1792});
        } catch (const InputError&) {
            throw error;
        }
    }
}

} // namespace

CallReading readLauncher(const KernelPackage& package, const Signature& callee, const HostFunction& function,
                         const SourceOutline& outline)
{
    constexpr int mostChoices = 12;
    CallReading first{callee,      propose(callee, outline),           function,
                      callee.name, isAmong("__shared__", callee.body), suggestsPlanes(callee)};
    first.proposal.sharedBytes.clear();
    proposeLaunchSettings(first);
    try {
        return refined(package, first, outline);
    } catch (const InputError&) {
        // A format or a mode may pick the kernel.
        for (std::size_t index = 0; index < callee.parameters.size(); ++index) {
            const KernelParameter& parameter = callee.parameters[index];
            for (int choice = 1; parameter.isChoice && package.binding.arguments.count(parameter.name) == 0 &&
                                 choice < (parameter.type == ValueType{} ? 2 : mostChoices);
                 ++choice) {
                CallReading other = first;
                other.proposal.arguments[index].text = std::to_string(choice);
                try {
                    return refined(package, other, outline);
                } catch (const InputError&) {
                    // The first problem is the one to tell.
                }
            }
        }
        throw;
    }
}

} // namespace jetdyno
