#pragma once

#include "core/diagnose/suspects.h"

namespace jetdyno {

/// Null if none on that processor has times.
const Trial* fastestOn(Processor processor, const TrialList& trials, Figure figure);

/// What is left to say about the best of the `field`, once the `causes` have been told.
std::vector<Advice> endingsOf(const TrialList& field, const std::vector<Advice>& causes, const Machine& machine,
                              const Catalogue& catalogue, Figure figure);

} // namespace jetdyno
