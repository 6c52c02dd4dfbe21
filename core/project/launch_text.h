#pragma once

#include "core/own/signature.h"
#include "core/workload/job.h"

namespace jetdyno {

/// The statements that launch these rows of a job from host code, on `readMemory`, `writtenMemory` and `onStream`.
std::string launchText(const Job& job, const Config& config, const SourceOutline& outline, RowRange rows,
                       const std::string& indent);

} // namespace jetdyno
