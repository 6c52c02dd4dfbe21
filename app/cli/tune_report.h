#pragma once

#include "core/session/json.h"

namespace jetdyno::cli {

struct TuneReport {
    Machine machine;
    /// Of the search and of the finals.
    TrialList trials;
    Objective objective = Objective::Total;
    /// More keys for the JSON form.
    Json extra = Json::object();
};

/// Returns whether there is a winner.
bool printTuning(const TuneReport& report, bool asJson);

} // namespace jetdyno::cli
