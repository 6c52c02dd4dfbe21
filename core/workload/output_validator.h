#pragma once

#include "core/image/difference.h"
#include "core/launch/finding.h"
#include "core/workload/config.h"
#include "core/workload/implementation.h"

namespace jetdyno {

/// An output for previews and for saving. Neither image is ever a live buffer.
struct CheckedOutput {
    SharedImage image;
    /// What it was compared with, and what to call that, unless that is only the CPU's output. It may be null.
    SharedImage comparedWith = {};
    std::string comparedWithName = {};
};

struct Validation {
    std::optional<Finding> failure = {};
    Difference difference = {};
    /// The image in this is null where there is nothing new to show.
    CheckedOutput output = {};
    /// A digest of the main output's bytes, where no reference can reproduce them.
    std::string digest = {};
    /// What limits the worth of the check, or of its failure.
    std::vector<Finding> notes = {};
};

/// Says whether what a subject's implementations write is right. One serves many configs.
class OutputValidator {
public:
    virtual ~OutputValidator() = default;

    /// May launch the config, untimed, in ways that show what it does wrong.
    virtual Validation validateBeforeTiming(const Config& /*config*/, bool /*isTuning*/) { return {}; }

    /// Fills the layout's output allocation so that check() fails unless a frame has run since.
    virtual void poison(std::byte* output) const = 0;
    /// A right output is shown only if it `isFirst` of its trial.
    virtual Validation check(const Config& config, const std::byte* output, bool isFirst) = 0;
};

/// What a validator may ask of a GPU.
class KernelLauncher {
public:
    virtual ~KernelLauncher() = default;

    /// Whether the device has the registers and the shared memory for its block.
    virtual bool canLaunch(const Launch& launch) = 0;
    /// Copies `memory` to the device, runs one frame with each buffer at its offset in that copy, and copies it back.
    virtual void launchOnce(const GpuImplementation& frame, std::byte* memory, std::size_t bytes,
                            const std::vector<std::size_t>& offsets) = 0;
};

} // namespace jetdyno
