#pragma once

#include "core/measure/runner.h"

#include <memory>

namespace jetdyno {

/// A runner for the built-in workloads on this machine's CPU and, if there is one, its first GPU.
/// With an index it uses that GPU or throws InputError.
std::unique_ptr<Runner> openLocalRunner(std::optional<int> gpuIndex = std::nullopt);

} // namespace jetdyno
