#include "core/diagnose/rewrite.h"

#include "core/diagnose/advice.h"
#include "core/own/source_text.h"

#include <cctype>

namespace jetdyno {
namespace {

void dropFlags(std::vector<std::string>& flags, const Tokens& names, bool takeValues)
{
    for (auto flag = flags.begin(); flag != flags.end();) {
        const bool hasValueApart = takeValues && !contains(*flag, "=") && flag + 1 != flags.end();
        flag =
            mentions(names, split(*flag, '=').front()) ? flags.erase(flag, flag + (hasValueApart ? 2 : 1)) : flag + 1;
    }
}

} // namespace

std::string inSinglePrecision(const std::string& source)
{
    const std::string code = withoutCommentsOrStrings(source);
    std::string result;
    for (std::size_t start = 0, length = 0; start < code.size(); start += length) {
        length = endOfToken(code, start) - start;
        const std::string token = code.substr(start, length);
        if (token == "double")
            result += "float";
        else
            result += source.substr(start, length);
        if (token.find_first_of(".eE") != std::string::npos && parseNumber(token))
            result += 'f';
    }
    return result;
}

std::string withoutLaunchBounds(std::string source)
{
    const std::string code = withoutCommentsOrStrings(source);
    for (std::size_t at = code.find("__launch_bounds__"); at < code.size(); at = code.find("__launch_bounds__", at)) {
        for (int depth = 0; at < code.size(); ++at) {
            source[at] = code[at] == '\n' ? '\n' : ' ';
            depth += code[at] == '(' ? 1 : 0;
            if (code[at] == ')' && --depth <= 0)
                break;
        }
    }
    return source;
}

KernelPackage rewritten(const UserKernel& kernel, const std::vector<std::string>& causes)
{
    KernelPackage package = kernel.package;
    Binding& binding = package.binding;
    if (mentions(causes, cause::debugBuild))
        dropFlags(binding.flags, {"-G", "--device-debug"}, false);
    if (mentions(causes, cause::spills)) {
        dropFlags(binding.flags, {"-maxrregcount", "--maxrregcount"}, true);
        package.text = withoutLaunchBounds(package.text);
    }
    if (mentions(causes, cause::lowOccupancy))
        binding.flags.emplace_back("--maxrregcount=64");
    if (mentions(causes, cause::doublePrecision))
        package.text = inSinglePrecision(package.text);

    // Both fewer digits and an optimiser's fused operations round differently.
    if (binding.tolerance.empty() && (mentions(causes, cause::doublePrecision) || mentions(causes, cause::debugBuild)))
        binding.tolerance = nearestPixelType(kernel.mainOutput().type).depth == Depth::F32 ? "0.1%" : "1";
    if (binding.reference.empty())
        binding.reference = "rev-" + kernel.revision;
    return package;
}

} // namespace jetdyno
