#pragma once

#include "core/diagnose/program_findings.h"
#include "core/export/answer.h"
#include "core/support/json_support.h"

namespace jetdyno::cli {

/// The verdict, a table of the trials, and their findings.
void printRun(const Machine& machine, const std::vector<Trial>& trials, bool asJson);

struct TuneReport {
    Machine machine;
    /// The trials of both the search and the finals.
    TrialList trials;
    Objective objective = Objective::Total;
    /// More keys for the JSON form.
    Json extra = Json::object();
    /// What its winner did for its program.
    std::vector<Proof> proofs = {};
};

/// Returns whether there is a winner.
bool printTuning(const TuneReport& report, bool asJson);

/// A recorded program, and what has been tried on it.
struct ProgramReport {
    const Recording& recording;
    const Profile& profile;
    const Machine& machine;
    std::vector<Proof> proofs = {};
    TrialList trials = {};
};

void printProgram(const ProgramReport& report);
Json programToJson(const ProgramReport& report);
/// With the keys that a workload's diagnosis has, too.
Json programDiagnosisToJson(const ProgramReport& report);
/// What the replays found besides their times, such as a launch that does not repeat.
std::vector<Finding> notesOfReplays(const TrialList& trials);
Json proofsToJson(const std::vector<Proof>& proofs);

void printTrials(const TrialList& trials);
Json trialsToJson(const TrialList& trials);
/// Null if there is none.
Json recommendationToJson(const Explanation& explanation);

/// The ranked findings, and after them what else the `noted` trials have found.
Json findingsToJson(const Explanation& explanation, const TrialList& noted);
Json diagnosticToJson(const Diagnostic& diagnostic);
Json gainToJson(const Gain& gain);
Json verdictToJson(const Verdict& verdict);

void printFindings(const Explanation& explanation, const TrialList& noted);

} // namespace jetdyno::cli
