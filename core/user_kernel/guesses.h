#pragma once

#include "core/user_kernel/user_kernel.h"

/// When a run fails, the guesses are suspected before the kernel.
namespace jetdyno {

/// How a kernel failed with its own block and grid.
struct OwnFailure {
    Finding finding;
    /// It is not confined to edges, or it took the GPU down.
    bool isWidespread = false;
    /// The kernel is right on the user's own images.
    bool isElsewhere = false;
};

/// Whether one of the kernel's guesses could be the cause.
bool mayBeGuess(const UserKernel& kernel, const OwnFailure& failure);

/// The few other ways to read the call that could mend that, the likeliest first. None changes what the user has given.
std::vector<KernelPackage> otherReadings(const UserKernel& kernel, const OwnFailure& failure);

/// With a reading, which then differs from the kernel's by what is done to it.
KernelPackage forTrying(const UserKernel& kernel);
/// With each output that it would have to write in full as one that it need not.
KernelPackage withPartialOutputs(const UserKernel& kernel, const Finding& note);
/// "out = out:u8x3 and block 32x8".
std::string describeChanges(const UserKernel& from, const UserKernel& to);

/// The failure that ends with the flags which would settle the guesses.
Finding wrongGuess(const UserKernel& kernel, const OwnFailure& failure, std::size_t readings);

} // namespace jetdyno
