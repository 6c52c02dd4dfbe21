#include "core/user_kernel/kernel_files.h"
#include "core/user_kernel/read_call.h"

namespace jetdyno {
namespace {

void dropFlags(std::vector<std::string>& flags, const Tokens& names, bool takeValues)
{
    for (auto flag = flags.begin(); flag != flags.end();) {
        const bool hasValueApart = takeValues && !contains(*flag, "=") && flag + 1 != flags.end();
        flag = isAmong(split(*flag, '=').front(), names) ? flags.erase(flag, flag + (hasValueApart ? 2 : 1)) : flag + 1;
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

SourceVersion UserKernel::rewritten(const std::vector<std::string>& findingIds) const
{
    KernelPackage copy = package;
    Binding& settings = copy.binding;
    if (isAmong(finding::debugBuild, findingIds))
        dropFlags(settings.flags, {"-G", "--device-debug"}, false);
    if (isAmong(finding::spills, findingIds)) {
        dropFlags(settings.flags, {"-maxrregcount", "--maxrregcount"}, true);
        copy.text = withoutLaunchBounds(copy.text);
    }
    if (isAmong(finding::lowOccupancy, findingIds))
        settings.flags.emplace_back("--maxrregcount=64");
    if (isAmong(finding::doublePrecision, findingIds))
        copy.text = inSinglePrecision(copy.text);

    // Its parameters may have other types now.
    if (copy.reading && copy.text != package.text) {
        readCall(copy);
        CallReading fresh = bindKernel(copy)->reading;
        if (fresh.proposal.arguments.size() == reading.proposal.arguments.size())
            fresh.proposal = reading.proposal;
        fresh.findings = reading.findings;
        copy.reading = std::move(fresh);
    }
    // The user's function is what the original was checked against, and is not rewritten.
    if (copy.reading)
        copy.reading->cpu.reset();
    settings.racesReference = false;

    // Both fewer digits and an optimiser's fused operations round differently.
    if (settings.tolerance.empty() &&
        (isAmong(finding::doublePrecision, findingIds) || isAmong(finding::debugBuild, findingIds)))
        settings.tolerance = nearestPixelType(mainOutput().type).depth == Depth::F32 ? "0.1%" : "1";
    if (settings.reference.empty()) {
        settings.reference = "rev-" + revision;
        copy.referenceKernel = bindAsReference(package);
    }
    const SharedKernel kernel = bindKernel(std::move(copy));
    keepRevision(*kernel);
    return kernel->version();
}

} // namespace jetdyno
