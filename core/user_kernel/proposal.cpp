#include "core/user_kernel/proposal.h"

#include "core/launch/device_limits.h"
#include "core/support/lists.h"

#include <fmt/core.h>

#include <cmath>

namespace jetdyno {
namespace {

/// The sides of the first static tile, without any halo or padding.
std::vector<double> sharedTile(const Tokens& body, const Variables& constants)
{
    std::vector<double> sides;
    auto at = static_cast<std::size_t>(std::find(std::find(body.begin(), body.end(), "__shared__"), body.end(), "[") -
                                       body.begin());
    try {
        for (; at < body.size() && body[at] == "["; at = closingBracket(body, at) + 1) {
            const double side = evaluate(join(slice(body, at + 1, closingBracket(body, at)), " "), constants);
            sides.insert(sides.begin(), std::exp2(std::floor(std::log2(std::max(side, 1.0)))));
        }
    } catch (const InputError&) {
        return {};
    }
    return sides;
}

Dim3 proposeBlock(const Signature& signature, const SourceOutline& outline, bool isPlanar)
{
    std::vector<double> tile = sharedTile(signature.body, outline.constants());
    if (tile.size() == (isPlanar ? 2U : 1U) && tile.front() >= (isPlanar ? 4 : warpThreads)) {
        tile.resize(2, 1);
        if (tile[0] * tile[1] <= maxBlockThreads)
            return {static_cast<int>(tile[0]), static_cast<int>(tile[1])};
    }
    const int threads = signature.mostThreads > 0 ? signature.mostThreads : 256;
    const int across = !isPlanar ? threads : threads > 256 ? 32 : std::min(threads, 16);
    return {across, threads / across};
}

/// The camera format or the plane that its name tells; else nothing.
std::string cameraFormatIn(const KernelParameter& parameter, bool isInput, const Signature& signature)
{
    const std::string name = lowerCase(parameter.name);
    const auto isChroma = [](const KernelParameter& each) {
        return each.takesBuffer() && hasWord(each.name, {"uv", "chroma", "cbcr"});
    };
    if (parameter.type && bytesOf(parameter.type->scalar) > 1)
        return {};
    if (anyOf(signature.parameters, isChroma) && (isChroma(parameter) || hasWord(parameter.name, {"y", "luma"})))
        return isChroma(parameter) ? "nv12.uv" : "nv12.y";
    // In a function's name, a format is its input's unless "to" stands before it.
    const std::string function = lowerCase(split(signature.name, '<').front());
    for (const std::string format : {"nv12", "nv21", "yuyv", "yuy2", "uyvy", "i420", "yv12"}) {
        const bool isTarget =
            contains(function, "to" + format) || contains(function, "to_" + format) || contains(function, "2" + format);
        const bool isOfFunction = contains(function, format) && isTarget != isInput &&
                                  !hasWord(parameter.name, {"rgb", "bgr", "rgba", "bgra", "mask"});
        if (contains(name, format) || isOfFunction)
            return format == "yuy2" ? "yuyv" : format;
    }
    return contains(name, "bayer") ? "rggb8" : "";
}

/// The names of the parameters that give its outputs' width and height.
std::string outputSizeIn(const Signature& signature, const PointerUses& uses)
{
    Tokens names(2);
    for (const KernelParameter& parameter : signature.parameters) {
        if (parameter.passing != Passing::Value || !namesOutputSize(parameter.name))
            continue;
        if (const std::string text = proposeNumbers(parameter, signature, uses).text;
            text == "width" || text == "height")
            names[text == "width" ? 0 : 1] = parameter.name;
    }
    return isAmong("", names) ? "" : join(names, ", ");
}

} // namespace

int channelsOf(const KernelParameter& parameter, const PointerUse& use, const Signature& signature)
{
    const auto isTold = [](const KernelParameter& each) {
        return each.passing == Passing::Value && namesChannelCount(each.name);
    };
    if ((parameter.type && parameter.type->lanes > 1) || parameter.passing == Passing::Texture ||
        parameter.passing == Passing::Surface || anyOf(signature.parameters, isTold))
        return 1;
    if (hasWord(parameter.name, {"rgba", "bgra", "rgb", "bgr", "color", "colour"}))
        return hasWord(parameter.name, {"rgba", "bgra"}) ? 4 : 3;
    return use.channels;
}

bool suggestsPlanes(const Signature& signature)
{
    const std::string code = join(signature.body, " ");
    const auto speaksOfPlanes = [](const std::string& name) {
        return isName(name) && hasWord(name, {"tensor", "planar", "chw", "nchw", "blob", "area", "plane", "planes"});
    };
    return speaksOfPlanes(signature.name) || anyOf(signature.body, speaksOfPlanes) ||
           !(contains(code, "3 *") || contains(code, "* 3") || contains(code, "* 4") || contains(code, "* channels"));
}

Proposal::Item proposeBuffer(const KernelParameter& parameter, const PointerUse& use, const Signature& signature,
                             const std::string& size)
{
    const std::string& name = parameter.name;
    // OpenCV's Mat keeps its steps behind a pointer too.
    if (signature.isBesideData(parameter) && (parameter.member() == "p" || startsWith(parameter.member(), "data")))
        return {endsWith(name, ".step.p") ? fmt::format("in{{{0}.data.pitch, {0}.data.lanes}}", parameter.owner())
                                          : "null"};
    const bool isBurst = hasWord(name, {"frames", "images", "imgs", "burst", "stack"});
    // Where the output is behind two pointers too, that is only how the author passes an image.
    const bool pointsToFrames =
        parameter.passing == Passing::Table && !anyOf(signature.parameters, [](const KernelParameter& each) {
            return each.passing == Passing::Table && roleInName(each.name) == Role::Out;
        });
    const Role role = use.role == Role::In && (pointsToFrames || isBurst)  ? Role::Frames
                      : use.role == Role::Out && parameter.hasMixedPointee ? Role::Partial
                                                                           : use.role;
    const bool isHandle = parameter.passing == Passing::Texture || parameter.passing == Passing::Surface;
    const std::string unknownType = parameter.type ? "" : isHandle ? ":u8x4" : ":u8";
    if (role == Role::Zeroed || (isWritten(role) && hasWord(name, {"hist", "histogram", "histo", "bins"})))
        return {"zeroed" + unknownType + "[256]", true};
    if (role == Role::In && !isHandle && hasWord(name, {"matrix", "transform", "affine", "homography"}) &&
        parameter.type && isFloating(parameter.type->scalar) &&
        countWhere(signature.parameters, std::mem_fn(&KernelParameter::takesBuffer)) > 2)
        return {"in{1, 0, 0, 0, 1, 0, 0, 0, 1}", true};
    if (role == Role::In &&
        (parameter.extent > 0 || hasWord(name, {"weights", "kernel", "filter", "coeffs", "coefficients", "taps", "lut",
                                                "table", "palette", "colors"})))
        return {fmt::format("in{}[{}]", unknownType, parameter.extent > 0 ? parameter.extent : 1024), true};
    const std::string shape = isWritten(role) && !isUpdatedInPlace(role) && !size.empty() ? "[" + size + "]" : "";
    if (const std::string format = isHandle ? "" : cameraFormatIn(parameter, !isWritten(role), signature);
        !format.empty())
        return {nameOf(role) + ":" + format + shape, use.isWeak};
    const int channels = channelsOf(parameter, use, signature);
    if (channels > 1 && parameter.type && isFloating(parameter.type->scalar) && use.channels == 1 &&
        suggestsPlanes(signature))
        return {fmt::format("{}[{}, {}]", nameOf(role), shape.empty() ? "width, height" : size, channels), use.isWeak};
    const std::string type =
        channels > 1 ? ":" + toText(ValueType{parameter.type.value_or(ValueType{}).scalar, channels}) : unknownType;
    const bool isLinear = parameter.passing == Passing::Texture && isAmong("tex1Dfetch", signature.body);
    return {nameOf(role) + type + (isLinear ? "+1d" : "") + shape, use.isWeak || !parameter.type};
}

Proposal propose(const Signature& signature, const SourceOutline& outline)
{
    Proposal proposal;
    const PointerUses uses = pointerUsesOf(signature);
    const std::string size = outputSizeIn(signature, uses);
    for (const KernelParameter& parameter : signature.parameters) {
        proposal.arguments.push_back(
            parameter.takesBuffer()               ? proposeBuffer(parameter, uses.at(parameter.name), signature, size)
            : parameter.passing == Passing::Value ? proposeNumbers(parameter, signature, uses)
                                                  : Proposal::Item{"null", contains(parameter.name, ".")});
    }
    const Tokens& body = signature.body;
    const bool takesHeight =
        anyOf(proposal.arguments, [](const Proposal::Item& item) { return endsWith(item.text, "height"); });
    // A macro or a method may be what looks at the thread's place.
    const bool isPlanar = isAmong("blockIdx", body)
                              ? contains(join(body, ""), "blockIdx.y") && (takesHeight || !isAmong("gridDim", body))
                              : takesHeight;
    const bool strides = isAmong("gridDim", body) && (isAmong("for", body) || isAmong("while", body));
    proposal.indexing = isPlanar ? Indexing::Rows : strides ? Indexing::GridStride : Indexing::Array;
    proposal.block = proposeBlock(signature, outline, isPlanar);
    if (const std::string code = join(body, " "); contains(code, "extern __shared__"))
        proposal.sharedBytes = isPlanar ? "(block.x + 8) * (block.y + 8) * 4" : "(block.x + 32) * 8";
    return proposal;
}

} // namespace jetdyno
