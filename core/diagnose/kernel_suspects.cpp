#include "core/diagnose/suspects.h"
#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

std::string describeAgainstCopy(const Subject& subject)
{
    return fmt::format("The kernel takes {}, where copying its bytes would take {}.",
                       formatDuration(subject.time(Figure::Kernel)), formatDuration(subject.leastKernelMs()));
}

Advice kernelAdvice(const Subject& subject, const char* id, std::string message, const std::string& evidence,
                    std::string fix)
{
    Advice advice{id, std::move(message), (evidence.empty() ? "" : evidence + " ") + describeAgainstCopy(subject),
                  std::move(fix)};
    advice.lostMs = subject.kernelSlackMs();
    advice.isLikely = true;
    return advice;
}

Advice debugBuild(const Subject& subject)
{
    Advice advice =
        kernelAdvice(subject, cause::debugBuild, "The kernel is built for the debugger, which turns optimisation off.",
                     "Its PTX is marked as a debug build.", "Drop -G; -lineinfo costs no speed.");
    advice.isLikely = false;
    advice.changes = {{subject.config, {cause::debugBuild}}};
    return advice;
}

Advice doublePrecision(const Subject& subject, const CodeTraits& code)
{
    Advice advice = kernelAdvice(
        subject, cause::doublePrecision, "The kernel computes in double precision, which most GPUs are slow at.",
        fmt::format("Its PTX has {} instructions on doubles.", formatCount(code.doubleInstructions)),
        "Use float, and write 0.5f for 0.5: one bare literal makes the whole expression double.");
    if (!code.movesDoubles)
        advice.changes = {{subject.config, {cause::doublePrecision}}};
    return advice;
}

Advice spills(const Subject& subject, const CodeTraits& code, const KernelResources& resources)
{
    const bool isCapped = code.capsRegisters && code.spillBytes > 0;
    Advice advice = kernelAdvice(
        subject, cause::spills, "Each thread keeps part of its variables in memory instead of registers.",
        fmt::format("A thread has {} registers and {} bytes of local memory{}.", resources.registers,
                    formatCount(resources.localBytes),
                    code.spillBytes > 0 ? fmt::format(", and spills {} bytes", formatCount(code.spillBytes)) : ""),
        isCapped ? "Lift the cap that -maxrregcount or __launch_bounds__ sets."
                 : "Index small arrays by constants only, in unrolled loops, or keep fewer values alive.");
    if (isCapped)
        advice.changes = {{subject.config, {cause::spills}}};
    return advice;
}

Advice narrowAccess(const Subject& subject, const std::string& evidence)
{
    return kernelAdvice(subject, cause::narrowAccess,
                        "Each thread moves too few bytes at a time to keep the memory busy.", evidence,
                        "Load and store 16 bytes a thread, as uint4 or float4, with neighbouring threads on "
                        "neighbouring addresses.");
}

/// Less is what the slow paths of sin and cos set aside, and seldom touch.
constexpr int noticeableLocalBytes = 64;

std::vector<Advice> inOwnKernel(const Subject& subject, const CodeTraits& code, const KernelResources& resources)
{
    // Nothing else about unoptimised code says anything about the real thing.
    if (code.isDebug)
        return {debugBuild(subject)};

    std::vector<Advice> suspects;
    if (code.doubleInstructions > 0)
        suspects.push_back(doublePrecision(subject, code));
    if (code.spillBytes > 0 || resources.localBytes >= noticeableLocalBytes)
        suspects.push_back(spills(subject, code, resources));
    // Even single bytes reach a good part of the bandwidth, so a kernel far below it has other work or other faults.
    constexpr double mostThatWidthExplains = 6;
    if (code.widestLoadBytes > 0 && code.widestLoadBytes < 4 && suspects.empty() &&
        subject.time(Figure::Kernel) < mostThatWidthExplains * subject.leastKernelMs()) {
        suspects.push_back(narrowAccess(subject, fmt::format("Its widest load is {} byte{}.", code.widestLoadBytes,
                                                             code.widestLoadBytes == 1 ? "" : "s")));
    }
    return suspects;
}

std::vector<Advice> inBuiltInKernel(const Subject& subject)
{
    const std::string& variant = subject.config.variant;
    const std::optional<Change> tuned = subject.withVariant(hasTunables(variant) ? variant : tunedVariant);
    // Another kernel gets another grid, and would take the credit for it.
    if (!tuned || subject.config.grid || (hasTunables(variant) && subject.config.tuning.count("vector_bytes") == 0))
        return {};
    const KernelResources resources = subject.trial.launch.value_or(Launch{}).resources;
    Advice advice =
        resources.localBytes >= noticeableLocalBytes ? spills(subject, {}, resources) : narrowAccess(subject, "");
    if (!subject.isOnGpu()) {
        advice.message = "The loop takes one element at a time, where the CPU's vector instructions take many.";
        advice.fix = "Let the inner loop run along a row, with no branches in it.";
    }
    advice.fix += " The tuned variant does.";
    advice.changes = {*tuned};
    return {advice};
}

} // namespace

std::vector<Advice> kernelSuspects(const Subject& subject)
{
    const std::optional<Launch>& launch = subject.trial.launch;
    if (subject.kernelSlackMs() <= 0)
        return {};
    return launch && launch->code ? inOwnKernel(subject, *launch->code, launch->resources) : inBuiltInKernel(subject);
}

} // namespace jetdyno
