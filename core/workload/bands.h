#pragma once

#include "core/workload/job.h"

namespace jetdyno {

/// One part of a frame on the GPU. `streamed` has several, and every other mode one.
struct BandPlan {
    RowRange outputRows;
    /// The input rows that it needs and that no earlier band brought.
    RowRange uploadRows;
};

int streamCountOf(const Config& config);
/// Throws InputError if the job cannot be streamed.
std::vector<BandPlan> planBands(const Job& job, const Config& config);
Dim2 gridFor(const Job& job, const Config& config, RowRange rows);
std::vector<Step> stepsFor(const Job& job, const Config& config, const DeviceFrame& frame, RowRange rows);
/// In one frame that is not split into bands.
int launchCountOf(const Job& job, const Config& config);

} // namespace jetdyno
