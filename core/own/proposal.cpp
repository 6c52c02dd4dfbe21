#include "core/own/proposal.h"

#include "core/board/device_limits.h"
#include "core/own/argument.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace jetdyno {
namespace {

/// In lower case, from "d_srcPitch2" to "d", "src" and "pitch".
Tokens wordsOfName(const std::string& name)
{
    std::string spaced;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const bool startsWord = at > 0 && std::isupper(name[at]) != 0 && std::islower(name[at - 1]) != 0;
        spaced += std::isalpha(name[at]) == 0 ? " " : (startsWord ? " " : "") + lowerCase(name.substr(at, 1));
    }
    return words(spaced);
}

bool hasWord(const std::string& name, const Tokens& wanted)
{
    const Tokens own = wordsOfName(name);
    return std::find_first_of(own.begin(), own.end(), wanted.begin(), wanted.end()) != own.end();
}

const Tokens inputWords{"in", "input", "src", "source", "idata"};
const Tokens outputWords{"out", "output", "dst", "dest", "result", "res", "odata"};

/// What a kernel's body does with a pointer.
struct Use {
    bool reads = false;
    bool writes = false;
    bool accumulates = false;
    /// It is passed on or offset, so there is no telling.
    bool escapes = false;
    /// Such as 3 in `in[3 * i]`.
    int indexFactor = 1;
};

Use useOf(const Tokens& body, const std::string& name)
{
    Use use;
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] != name || (at > 0 && body[at - 1] == "."))
            continue;
        const Tokens before = slice(body, std::max<std::size_t>(at, 4) - 4, at);
        const std::size_t close = slice(body, at + 1, at + 2) == Tokens{"["} ? closingBracket(body, at + 1) : at;
        const std::string next = join(slice(body, close + 1, close + 2), "");
        const std::string sign = next == "." ? join(slice(body, close + 3, close + 4), "") : next;
        const bool isUpdate = mentions({"+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--"}, sign);
        if (mentions(before, "(") && std::any_of(before.begin(), before.end(), [](const std::string& token) {
                return token.rfind("atomic", 0) == 0;
            })) {
            use.accumulates = true;
        } else if (close == at || (at > 0 && body[at - 1] == "&")) {
            use.escapes = true;
        } else {
            use.writes = use.writes || sign == "=" || isUpdate;
            use.reads = use.reads || sign != "=";
        }
        const std::string index = " " + join(slice(body, at + 2, close), " ") + " ";
        if (contains(index, " 3 * ") || contains(index, " * 3 "))
            use.indexFactor = 3;
    }
    return use;
}

std::optional<Role> roleFrom(const KernelParameter& parameter, const Use& use)
{
    if (parameter.pointsToConst)
        return Role::In;
    if (use.accumulates)
        return Role::Zeroed;
    if (use.writes)
        return use.reads && !hasWord(parameter.name, outputWords) ? Role::InOut : Role::Out;
    if (hasWord(parameter.name, outputWords))
        return Role::Out;
    return !use.escapes || hasWord(parameter.name, inputWords) ? std::optional(Role::In) : std::nullopt;
}

/// Where the code does not tell, the last pointer that it could write is the one that it does.
std::map<std::string, Role> rolesOf(const Signature& signature)
{
    std::map<std::string, Role> roles;
    std::string lastUnknown;
    for (const KernelParameter& parameter : signature.parameters) {
        if (!parameter.isPointer)
            continue;
        const std::optional<Role> role = roleFrom(parameter, useOf(signature.body, parameter.name));
        roles[parameter.name] = role.value_or(Role::In);
        lastUnknown = role ? lastUnknown : parameter.name;
    }
    if (!lastUnknown.empty() &&
        std::none_of(roles.begin(), roles.end(), [](const auto& entry) { return isWritten(entry.second); }))
        roles[lastUnknown] = roles.size() == 1 ? Role::InOut : Role::Out;
    return roles;
}

bool isChannelCount(const KernelParameter& parameter)
{
    return !parameter.isPointer && hasWord(parameter.name, {"channels", "nchannels", "chans", "ch", "cn", "nc", "bpp"});
}

Proposal::Item proposeBuffer(const KernelParameter& parameter, Role role, const Signature& signature)
{
    const std::string& name = parameter.name;
    if (role == Role::Zeroed || (isWritten(role) && hasWord(name, {"hist", "histogram", "histo", "bins"})))
        return {"zeroed[256]", true};
    if (role == Role::In &&
        hasWord(name, {"weights", "kernel", "filter", "coeffs", "coefficients", "taps", "lut", "table"}))
        return {"in[1024]", true};
    if (!parameter.type)
        return {nameOf(role) + ":u8", true};
    if (parameter.type->lanes > 1 ||
        std::any_of(signature.parameters.begin(), signature.parameters.end(), isChannelCount))
        return {nameOf(role)};
    // As in `int i = 3 * (y * width + x)` with `in[i + 2]`.
    const std::string code = join(signature.body, " ");
    const std::size_t at = code.find(name + " [ ");
    const bool readsThird = at != std::string::npos && (contains(code, "* 3 ;") || contains(code, "= 3 *")) &&
                            contains(code, code.substr(at, code.find(' ', at + name.size() + 3) - at) + " + 2 ]");
    const int channels = hasWord(name, {"rgba", "bgra"}) ? 4
                         : hasWord(name, {"rgb", "bgr", "color", "colour"}) || readsThird
                             ? 3
                             : useOf(signature.body, name).indexFactor;
    return {channels > 1 ? nameOf(role) + ":" + toText(ValueType{parameter.type->scalar, channels}) : nameOf(role)};
}

/// Of the buffer that its name points to, or else of the nearest before it.
std::string proposePitch(const KernelParameter& parameter, const Signature& signature,
                         const std::map<std::string, Role>& roles)
{
    std::string owner;
    for (const KernelParameter& other : signature.parameters) {
        if (&other == &parameter && !owner.empty())
            break;
        owner = other.isPointer ? other.name : owner;
    }
    for (const auto& [name, role] : roles) {
        if (hasWord(parameter.name, isWritten(role) ? outputWords : inputWords) &&
            isWritten(roles.at(owner)) != isWritten(role))
            owner = name;
    }
    const std::string code = join(signature.body, " ");
    const bool isInBytes = contains(code, "char *") || contains(code, "uint8_t *") || contains(code, "u8 *") ||
                           contains(code, parameter.name + " / sizeof") || hasWord(parameter.name, {"bytes"});
    return owner + (isInBytes ? ".pitch" : ".stride");
}

Proposal::Item proposeNumber(std::size_t index, const Signature& signature, const SourceOutline& outline,
                             const std::map<std::string, Role>& roles)
{
    const KernelParameter& parameter = signature.parameters[index];
    const std::string& name = parameter.name;
    const bool isWhole = !parameter.type || !isFloating(parameter.type->scalar);
    const bool isOfWindow = hasWord(name, {"kernel", "filter", "mask", "window", "k", "ksize", "tile", "block"});
    if (isWhole && !isOfWindow) {
        if (hasWord(name, {"pitch", "stride", "step", "ld", "lda", "ldb", "ldc"}) && !roles.empty())
            return {proposePitch(parameter, signature, roles)};
        if (hasWord(name, {"width", "w", "cols", "ncols", "columns", "nx"}))
            return {"width"};
        if (hasWord(name, {"height", "h", "rows", "nrows", "ny"}))
            return {"height"};
        if (isChannelCount(parameter))
            return {"channels"};
        if (hasWord(name, {"n", "count", "size", "len", "length", "num", "total", "elements", "pixels", "npixels",
                           "numel"}) &&
            !hasWord(name, {"bins", "iterations", "frames", "images"}))
            return {"count"};
    }
    try {
        if (index < signature.launchedArguments.size())
            return {fmt::format("{}", evaluate(signature.launchedArguments[index], outline.constants()))};
    } catch (const InputError&) {
        // The host code works it out at run time.
    }
    if (hasWord(name, {"threshold", "thresh"}))
        return {isWhole ? "128" : "0.5", true};
    if (hasWord(name, {"bins"}))
        return {"256", true};
    return {!isWhole ? "2" : isOfWindow && !hasWord(name, {"radius"}) ? "3" : "1", true};
}

/// From "256", "dim3(16, 16)", or the name of a dim3 that the file declares.
std::vector<double> launchedBlock(const Signature& signature, const SourceOutline& outline)
{
    const std::string code = " " + join(outline.code(), " ");
    std::string text = signature.launchedBlock;
    if (const std::size_t at = code.rfind(" " + text + " ( "); isName(text) && at != std::string::npos)
        text = code.substr(at, 200);
    const Tokens tokens = tokenise(text);
    const bool isCall = tokens.size() > 2 && isName(tokens[0]) && tokens[1] == "(";
    std::vector<double> sides;
    try {
        for (const std::string& side :
             splitAtCommas(join(isCall ? slice(tokens, 2, closingBracket(tokens, 1)) : tokens, " ")))
            sides.push_back(evaluate(side, outline.constants()));
    } catch (const InputError&) {
        return {};
    }
    return sides;
}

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

Dim2 proposeBlock(const Signature& signature, const SourceOutline& outline, bool isPlanar)
{
    std::vector<double> tile = sharedTile(signature.body, outline.constants());
    tile.resize(tile.size() == (isPlanar ? 2U : 1U) && tile.front() >= (isPlanar ? 4 : warpThreads) ? tile.size() : 0);
    for (std::vector<double> sides : {launchedBlock(signature, outline), tile}) {
        sides.resize(2, sides.empty() ? 0 : 1);
        if (sides[0] >= 1 && sides[1] >= 1 && sides[0] * sides[1] <= maxBlockThreads)
            return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
    }
    return isPlanar ? Dim2{16, 16} : Dim2{256, 1};
}

} // namespace

Proposal propose(const Signature& signature, const SourceOutline& outline)
{
    Proposal proposal;
    const std::map<std::string, Role> roles = rolesOf(signature);
    for (const KernelParameter& parameter : signature.parameters) {
        proposal.arguments.push_back(parameter.isPointer
                                         ? proposeBuffer(parameter, roles.at(parameter.name), signature)
                                         : proposeNumber(proposal.arguments.size(), signature, outline, roles));
    }
    const Tokens& body = signature.body;
    const bool takesHeight = std::any_of(proposal.arguments.begin(), proposal.arguments.end(),
                                         [](const Proposal::Item& item) { return item.text == "height"; });
    // A helper may be what looks at the thread's place.
    const bool isPlanar = mentions(body, "blockIdx")
                              ? contains(join(body, ""), "blockIdx.y") && (takesHeight || !mentions(body, "gridDim"))
                              : takesHeight;
    const bool strides = mentions(body, "gridDim") && (mentions(body, "for") || mentions(body, "while"));
    proposal.indexing = isPlanar ? Indexing::Rows : strides ? Indexing::GridStride : Indexing::Array;
    proposal.block = proposeBlock(signature, outline, isPlanar);
    if (const std::string code = join(body, " "); contains(code, "extern __shared__"))
        proposal.sharedBytes = isPlanar ? "(block.x + 8) * (block.y + 8) * 4" : "(block.x + 32) * 8";
    return proposal;
}

} // namespace jetdyno
