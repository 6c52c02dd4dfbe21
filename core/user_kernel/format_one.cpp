// Format 1 kept a version's text and binding, and worked out the rest each time it was opened. These are the rules that
// it had for that and that proposals no longer follow, so that such a version still computes what its session measured.
#include "core/launch/device_limits.h"
#include "core/support/lists.h"
#include "core/user_kernel/kernel_files.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// The block and the arguments as the file's first launch of the kernel spells them.
struct WrittenLaunch {
    std::string block;
    std::vector<std::string> arguments;
};

WrittenLaunch findWrittenLaunch(const Tokens& code, const std::string& kernel)
{
    for (std::size_t at = placeOf(code, kernel); at < code.size(); at = placeOf(code, kernel, at + 1)) {
        const std::size_t open = tokenAt(code, at + 1) == "<" ? closingBracket(code, at + 1) + 1 : at + 1;
        if (tokenAt(code, open) != "<<<")
            continue;
        const std::size_t close = placeOf(code, ">", open);
        return {tokenAt(splitAtCommas(join(slice(code, open + 1, close), " ")), 1),
                splitAtCommas(join(within(code, close + 3), " "))};
    }
    return {};
}

std::optional<double> constantIn(const std::string& text, const SourceOutline& outline)
{
    try {
        return evaluate(text, outline.constants());
    } catch (const InputError&) {
        return std::nullopt;
    }
}

/// From "256", "dim3(16, 16)", or the name of a dim3 that the file declares.
std::optional<Dim3> writtenBlock(std::string text, const SourceOutline& outline)
{
    const std::string code = " " + join(outline.code(), " ");
    if (const std::size_t at = code.rfind(" " + text + " ( "); isName(text) && at != std::string::npos)
        text = code.substr(at, 200);
    const Tokens tokens = tokenise(text);
    const bool isCall = tokens.size() > 2 && isName(tokens[0]) && tokens[1] == "(";
    const std::vector<std::string> sides = splitAtCommas(join(isCall ? within(tokens, 1) : tokens, " "));
    const double x = constantIn(tokenAt(sides, 0), outline).value_or(0);
    const double y = sides.size() > 1 ? constantIn(sides[1], outline).value_or(0) : 1;
    return x >= 1 && y >= 1 && x * y <= maxBlockThreads ? std::optional(Dim3{static_cast<int>(x), static_cast<int>(y)})
                                                        : std::nullopt;
}

Proposal::Item bufferInFormatOne(const KernelParameter& parameter, const PointerUse& use, const Signature& kernel)
{
    const std::string& name = parameter.name;
    if (use.role == Role::Zeroed || (isWritten(use.role) && hasWord(name, {"hist", "histogram", "histo", "bins"})))
        return {"zeroed[256]", true};
    if (use.role == Role::In &&
        hasWord(name, {"weights", "kernel", "filter", "coeffs", "coefficients", "taps", "lut", "table"}))
        return {"in[1024]", true};
    if (!parameter.type)
        return {nameOf(use.role) + ":u8", true};
    const int channels = channelsOf(parameter, use, kernel);
    return {nameOf(use.role) + (channels > 1 ? ":" + toText(ValueType{parameter.type->scalar, channels}) : ""),
            use.isWeak};
}

Proposal::Item numberInFormatOne(const KernelParameter& parameter, const Proposal::Item& today,
                                 std::optional<double> written)
{
    const std::string& name = parameter.name;
    const bool isSize = !parseNumber(today.text) && today.text != "frames" &&
                        !(today.isWeak && isAmong(today.text, {"stride", "pixels", "count"}));
    if (isSize || (hasWord(name, {"threshold", "thresh", "bins"}) && !written))
        return today;
    if (written)
        return {fmt::format("{}", *written)};
    const bool isOfWindow =
        hasWord(name, {"kernel", "filter", "mask", "window", "k", "ksize", "tile", "block", "size"});
    return {parameter.type && isFloating(parameter.type->scalar) ? "2"
            : isOfWindow && !hasWord(name, {"radius"})           ? "3"
                                                                 : "1",
            true};
}

} // namespace

CallReading readAsFormatOne(const Signature& kernel, const SourceOutline& outline)
{
    CallReading reading = readBareKernel(kernel, outline);
    const WrittenLaunch launch = findWrittenLaunch(outline.code(), plainNameOf(kernel.name));
    const PointerUses uses = pointerUsesOf(kernel);
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const KernelParameter& parameter = kernel.parameters[index];
        Proposal::Item& item = reading.proposal.arguments[index];
        if (parameter.passing == Passing::Pointer)
            item = bufferInFormatOne(parameter, uses.at(parameter.name), kernel);
        else if (parameter.passing == Passing::Value)
            item = numberInFormatOne(parameter, item, constantIn(tokenAt(launch.arguments, index), outline));
    }
    reading.proposal.block = writtenBlock(launch.block, outline).value_or(reading.proposal.block);
    return reading;
}

} // namespace jetdyno
