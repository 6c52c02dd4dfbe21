#include "app/cli/findings_report.h"

#include "app/cli/output.h"
#include "core/support/text.h"

#include <fmt/core.h>

namespace jetdyno::cli {

Json gainToJson(const Gain& gain)
{
    return {{"measure", gain.measure},
            {"before_ms", gain.beforeMs > 0 ? Json(gain.beforeMs) : Json()},
            {"after_ms", gain.afterMs},
            {"verdict", nameOf(gain.outcome)}};
}

Json verdictToJson(const Verdict& verdict)
{
    return {{"winner", verdict.winner ? Json(nameOf(*verdict.winner)) : Json()},
            {"headline", verdict.headline},
            {"detail", verdict.detail}};
}

Json adviceToJson(const Advice& advice)
{
    const Config& config = advice.subject->config;
    std::vector<std::string> changes;
    for (const Change& change : advice.changes)
        changes.push_back(describeChange(config, change));
    return {{"id", advice.id},
            // A script that shows only this must still learn why a trial failed.
            {"message", advice.subject->failure ? squeezed(advice.message + " " + advice.evidence) : advice.message},
            {"evidence", advice.evidence},
            {"fix", advice.fix},
            {"likely", advice.isLikely},
            {"lost_ms", advice.isEnding() || advice.subject->failure ? Json() : Json(advice.lostMs)},
            {"once", advice.isOneOff},
            {"config", config},
            {"changes", changes},
            {"tried", advice.tried != nullptr ? Json(describeChange(config, changeOf(*advice.tried))) : Json()},
            {"gain", advice.gain ? gainToJson(*advice.gain) : Json()}};
}

Json findingsToJson(const Explanation& explanation, const TrialList& noted)
{
    Json findings = Json::array();
    for (const Advice& advice : explanation.findings)
        findings.push_back(adviceToJson(advice));
    for (const Finding& note : notesBeside(explanation, noted))
        findings.emplace_back(note);
    return findings;
}

void printFindings(const Explanation& explanation, const TrialList& noted)
{
    for (const Advice& advice : explanation.findings) {
        const bool namesSubject = explanation.hasSeveralSubjects && !advice.isEnding();
        fmt::print("\n[{}] {}{}\n", advice.id, headingOf(advice),
                   namesSubject ? " in " + describe(advice.subject->config) : "");
        printIndented(advice.message + " " + advice.evidence);
        printIndented(advice.fix.empty() ? "" : "Fix: " + advice.fix);
        const std::string proof = describeProof(advice);
        printIndented(
            !proof.empty() || advice.changes.empty()
                ? proof
                : fmt::format("Try it: `diagnose` with `--try {}` measures {}.", advice.id, describeChanges(advice)));
    }
    for (const Advice& advice : explanation.ruledOut)
        fmt::print("\n{}\n", describeRuledOut(advice));
    for (const Finding& note : notesBeside(explanation, noted))
        fmt::print("\n[{}] {}\n", note.id, note.message);
}

} // namespace jetdyno::cli
