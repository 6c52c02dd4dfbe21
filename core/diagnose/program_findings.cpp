#include "core/diagnose/program_findings.h"

#include "core/support/lists.h"
#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// Where the recording showed nothing wrong with a launch, and a replay still found a better one.
ProgramFinding fasterBlock(const Recording& recording, const Profile& profile, int kernel)
{
    ProgramFinding found{
        {finding::blockShape,
         fmt::format("The block's shape does not suit {}.", recording.kernels[static_cast<std::size_t>(kernel)].name),
         "Another block was faster, and wrote the same.", "Use that block, with a grid that covers the same threads."}};
    found.kernel = kernel;
    found.remedy = Remedy::Geometry;
    found.isSpeculative = true;
    for (const KernelProfile& each : profile.kernels)
        found.site =
            each.kernel == kernel ? recording.operations[static_cast<std::size_t>(each.operation)].site : found.site;
    return found;
}

void take(ProgramFinding& finding, const Proof& proof, const Profile& profile)
{
    finding.proofs.push_back(describe(proof));
    const std::optional<Gain> gain = gainOf(proof);
    finding.isRefuted = proof.refutes || (finding.isRefuted && !gain);
    if (proof.refutes)
        finding.gain.reset();
    // A kernel that is surely faster stays so, even if frames are too uneven to show it.
    if (!gain || (finding.isProven() && finding.remedy == Remedy::Geometry && proof.measure != kernelAlone &&
                  gain->outcome == Outcome::Unclear))
        return;
    finding.gain = gain;
    if (!finding.isProven())
        return;
    finding.isLikely = false;
    finding.lostMs = gain->beforeMs - gain->afterMs;
    for (const KernelProfile& each : profile.kernels) {
        if (each.kernel == finding.kernel && proof.measure == kernelAlone)
            finding.lostMs = std::min(finding.lostMs * each.launchesPerFrame, each.frameMs);
    }
}

} // namespace

std::string headingOf(const ProgramFinding& finding, const Profile& profile)
{
    const std::string loss = describeLoss(finding);
    if (finding.isFailure || loss.empty())
        return titleOf(finding);
    return fmt::format("{} ({}{})", titleOf(finding), loss, profile.repeats() && !finding.isOneOff ? " a frame" : "");
}

std::optional<Gain> gainOf(const Proof& proof)
{
    const Distribution before = distributionOf(proof.beforeMs);
    const Distribution after = distributionOf(proof.afterMs);
    if (!(before.median > 0 && after.median > 0))
        return std::nullopt;
    // One run of each cannot show how far runs differ by themselves.
    const double doubt = proof.beforeMs.size() > 1 ? 1 : 1.05;
    return Gain{before.median, after.median, compare(after, before, doubt).outcome, proof.measure};
}

std::string describe(const Proof& proof)
{
    const std::optional<Gain> gain = gainOf(proof);
    return gain
               ? fmt::format("Tried {}: {}.", proof.change, describe(*gain))
               : fmt::format("{} {}: {}.", proof.refutes ? "Do not use" : "Could not try", proof.change, proof.problem);
}

ProgramExplanation explainProgram(const Recording& recording, const Profile& profile, const Machine& machine,
                                  const std::vector<Proof>& proofs)
{
    std::vector<ProgramFinding> findings = applyProgramRules(recording, profile, machine);
    for (const Proof& proof : proofs) {
        const auto named =
            findWhere(recording.kernels, [&](const RecordedKernel& each) { return each.symbol == proof.kernel; });
        const int kernel = proof.kernel.empty() || named == recording.kernels.end()
                               ? -1
                               : static_cast<int>(named - recording.kernels.begin());
        auto found = findWhere(
            findings, [&](const ProgramFinding& each) { return each.id == proof.findingId && each.kernel == kernel; });
        if (proof.recordingId != recording.id || (found == findings.end() && kernel < 0))
            continue;
        take(found != findings.end() ? *found : findings.emplace_back(fasterBlock(recording, profile, kernel)), proof,
             profile);
    }
    const auto rankOf = [](const ProgramFinding& each) {
        return std::tuple(!each.isFailure, each.isOneOff, -each.lostMs);
    };
    std::stable_sort(findings.begin(), findings.end(),
                     [&](const auto& left, const auto& right) { return rankOf(left) < rankOf(right); });

    ProgramExplanation explanation;
    for (ProgramFinding& each : findings) {
        const bool gainsNothing =
            each.gain && !each.isProven() &&
            (each.gain->outcome != Outcome::Unclear || each.gain->afterMs > 0.9 * each.gain->beforeMs);
        // On a Jetson the copies are needless, whether or not pinned memory makes them quicker.
        const bool standsAnyway = each.remedy == Remedy::PinnedCopies && machine.gpu && machine.gpu->integrated;
        if (standsAnyway)
            each.gain.reset();
        if (each.isRefuted || (gainsNothing && !standsAnyway))
            explanation.ruledOut.push_back(std::move(each));
        else if (!each.isSpeculative || each.isProven())
            explanation.findings.push_back(std::move(each));
    }
    return explanation;
}

} // namespace jetdyno
