#pragma once

#include "core/measure/rig.h"
#include "core/session/plan.h"
#include "core/tune/sweep_points.h"

#include <deque>

namespace jetdyno {

struct TuneTask {
    /// It has a sweep, which requireSweepable has passed.
    Plan plan;
    /// The plan's images, loaded.
    ImageSet inputs;
    /// The plan's trials from before a crash, a pause or a reboot.
    std::vector<Trial> earlier;
};

struct TuneResult {
    /// In the order of their measuring, the earlier ones first.
    std::deque<Trial> trials;
    std::vector<Exclusion> excluded;
    /// The legal points of the stages that were reached.
    std::size_t points = 0;
    bool wasExhaustive = true;
    bool wasStopped = false;
    /// What stopped it, unless the user did.
    std::string problem;
    /// Modes that have points left, and need a reboot.
    std::set<int> awaitedModes;
};

/// Goes through a sweep's power profiles and jobs, and leaves the board in the last profile. Only trials that ran to
/// their end reach the observer as finished. Throws InputError.
TuneResult tune(TuneTask task, const Catalogue& catalogue, Rig& rig, RunObserver& observer);

} // namespace jetdyno
