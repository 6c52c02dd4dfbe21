#pragma once

#include "core/measure/runner.h"
#include "core/workload/workload.h"

namespace jetdyno {

/// Runner::run, with the Result of each trial whose workload has one. That is worked out on this side of any link, so
/// a truth never has to cross.
std::vector<Trial> runAndInterpret(Runner& runner, const RunRequest& request, const Catalogue& catalogue,
                                   RunObserver& observer);

} // namespace jetdyno
