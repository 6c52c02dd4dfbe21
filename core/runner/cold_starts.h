#pragma once

#include "core/measure/runner.h"

/// A trial's kernel once more, in processes that have done nothing else.
namespace jetdyno {

struct ColdRequest {
    /// With one config.
    RunRequest request;
    CodeForm form = CodeForm::Cpu;
    /// Compiled beforehand, as a program's would be.
    std::string code = {};
    /// As KernelBuild::entries.
    std::map<std::string, std::string> entries = {};
    /// For the driver's cache of compiled PTX.
    std::string cacheFolder = {};
    /// The process runs under compute-sanitizer, so one frame is enough.
    bool isSanitized = false;
};

/// One for each form of code; `build` is unset for the CPU. With a stop, those that are complete.
/// Throws std::runtime_error.
std::vector<ColdStart> measureColdStarts(const RunRequest& request, const std::optional<KernelBuild>& build,
                                         std::optional<int> gpuIndex, RunObserver& observer);

/// What the first of these tools to find anything reports first; or a finding that says that they found nothing.
/// Throws std::runtime_error.
Finding sanitize(const RunRequest& request, const KernelBuild& build, const std::vector<std::string>& tools,
                 std::optional<int> gpuIndex, RunObserver& observer);
/// The first report in a log of compute-sanitizer, in one line; empty if it has none, and unset if the log is not
/// whole.
std::optional<std::string> firstSanitizerReport(const std::string& log);

} // namespace jetdyno
