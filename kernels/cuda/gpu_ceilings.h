#pragma once

#include "core/measure/ceilings.h"
#include "kernels/cuda/gpu_timer.h"

namespace jetdyno::cuda {

/// Fills in the GPU's part: a device copy, both transfers and an empty launch.
void measureGpuCeilings(const Device& device, KernelLibrary& kernels, GpuTimer& timer, Ceilings& ceilings);

} // namespace jetdyno::cuda
