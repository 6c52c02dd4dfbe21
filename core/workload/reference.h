#pragma once

#include "core/workload/job.h"

namespace jetdyno {

/// The job's whole reference, computed on all cores. Throws Cancelled once `shouldStop`, which any thread may call,
/// holds.
SharedImage computeReference(
    const Job& job, const std::vector<ImageView>& inputs,
    const std::function<bool()>& shouldStop = [] { return false; });

} // namespace jetdyno
