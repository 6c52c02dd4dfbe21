#pragma once

#include "core/report/answer.h"
#include "core/session/json.h"

namespace jetdyno::cli {

/// The ranked findings, and after them what else the `noted` trials have found.
Json findingsToJson(const Explanation& explanation, const TrialList& noted);
Json adviceToJson(const Advice& advice);
Json gainToJson(const Gain& gain);
Json verdictToJson(const Verdict& verdict);

void printFindings(const Explanation& explanation, const TrialList& noted);

} // namespace jetdyno::cli
