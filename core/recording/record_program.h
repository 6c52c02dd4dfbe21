#pragma once

#include "core/measure/runner.h"

namespace jetdyno {

/// Runs the program on this machine until it ends, its time is up, or the observer stops it. `sensors` may be empty.
/// Throws InputError if it cannot be started, or never uses CUDA.
Recording recordProgram(const RecordRequest& request, const SensorSource& sensors, RunObserver& observer);

} // namespace jetdyno
