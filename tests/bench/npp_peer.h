#pragma once

#include "core/workload/job.h"
#include "kernels/cuda/device.h"

#include <functional>

namespace jetdyno::bench {

/// Enqueues NPP's nearest equivalent of the job on `stream`. Empty if there is none, or NPP was not built in.
std::function<void()> nppEquivalent(const std::string& workload, const FrameLayout& layout, const DeviceFrame& frame,
                                    const cuda::Device& device, cuda::StreamHandle stream);

} // namespace jetdyno::bench
