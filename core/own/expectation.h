#pragma once

#include "core/own/inspection.h"

namespace jetdyno {

/// What a kernel's main output should be.
struct Expectation {
    Values values;
    /// "the reference image", "median size=3".
    std::string name;
};

/// From the binding's reference. Unset if there is none, or if it is an image and `isFullSize` is false.
/// Throws InputError if the reference cannot be made, or has another shape than the output.
std::optional<Expectation> expectationFor(const Specimen& specimen, bool isFullSize, const Catalogue& catalogue,
                                          Backend& backend);

/// "intensity formula=luma" as a workload and its parameters. Throws InputError.
std::pair<const Workload&, Parameters> parseBuiltInReference(const std::string& text, const Catalogue& catalogue);

/// The kernel at its own block and its default defines, with a smaller block if the device refuses that one.
Config ownConfigOf(const Specimen& specimen, Backend& backend);

} // namespace jetdyno
