#pragma once

#include "core/user_kernel/inspection.h"

namespace jetdyno {

/// What a kernel's main output should be.
struct ExpectedOutput {
    Values values;
    /// "the reference image", "median size=3".
    std::string name;
    /// Two compilers round differently, so one level of difference from the user's CPU code is no fault.
    bool forgivesRounding = false;
    /// The offset of each value that the CPU code leaves alone, such as a border. Any value is right there.
    std::vector<std::size_t> unwritten = {};
};

/// From the binding's reference, or else from its function for the CPU. Unset if there is neither, or if it needs the
/// user's own size and `isFullSize` is false. The launcher is null without a GPU.
/// Throws InputError if the reference cannot be made, or has another shape than the output.
std::optional<ExpectedOutput> expectedOutputFor(const TestInput& input, bool isFullSize, const Catalogue& catalogue,
                                                KernelLauncher* launcher);

/// "intensity formula=luma" as a workload and its parameters. Throws InputError.
std::pair<const Workload&, Parameters> parseBuiltInReference(const std::string& text, const Catalogue& catalogue);

/// The kernel at its default block and defines, with a smaller block if the device refuses that one.
Config defaultConfigOf(const TestInput& input, KernelLauncher& launcher);

} // namespace jetdyno
