#pragma once

#include "core/board/machine.h"
#include "core/diagnose/advice.h"
#include "core/workload/workload.h"

namespace jetdyno {

/// How a diagnosis ends.
struct Recommendation {
    const Trial* present = nullptr;
    /// The same as `present` if nothing was clearly better.
    const Trial* best = nullptr;
    Gain gain;
};

/// Why some trials take as long as they do. It is derived from trials alone, so a live run, an opened session and a
/// report agree, and it points into them.
struct Explanation {
    /// Failures, then causes by the milliseconds that they lose, then the endings.
    std::vector<Advice> findings;
    /// Suspects whose fix was measured and gained nothing.
    std::vector<Advice> ruledOut;
    std::optional<Recommendation> recommendation;
    /// Whether the findings are about more than one configuration, so that each must name its own.
    bool hasSeveralSubjects = false;
};

/// `all` may hold trials of a fix, which then prove or refute it. A diagnosis, a try or a tuning among the `shown`
/// stands for its present configuration or its winner. With the kernel's figure, the host's causes are left out.
Explanation explain(const TrialList& shown, const TrialList& all, const Machine& machine, const Catalogue& catalogue,
                    Figure figure = Figure::Total);

/// "Use zero-copy memory, block 32x8: 5.36 ms → ...", as a sentence.
std::string describe(const Recommendation& recommendation);

} // namespace jetdyno
