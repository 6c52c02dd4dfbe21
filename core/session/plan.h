#pragma once

#include "core/measure/sampling.h"
#include "core/workload/selection.h"

namespace jetdyno {

/// Trials that are still to be measured. They are kept as the user chose them rather than as configs, because which
/// cores there are to choose from depends on the mode that the board will be in.
struct Plan {
    /// When it was made, in UTC, which also tells plans apart.
    std::string id;
    ImageSource images;
    Selection selection;
    Sampling sampling;
    /// The mode that the board was in then.
    std::optional<int> madeInMode;
};

Plan makePlan(const ImageSource& images, const Selection& selection, const Sampling& sampling);

/// "mean in mode 0, locked".
std::string describe(const Plan& plan);

/// Whether the board can get into its profile without a reboot.
bool canRunNow(const Plan& plan);

/// Says how to return to the mode that the plan was made in; empty if the board is in it.
std::string describeWayBack(const Plan& plan);

} // namespace jetdyno
