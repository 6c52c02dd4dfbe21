#pragma once

#include "core/user_kernel/kernel_call.h"

/// Proposes a launcher's arguments from what it was seen to do with the last ones.
namespace jetdyno {

/// A kernel as the launcher was seen to launch it.
struct SeenKernel {
    const Launch& launch;
    Signature signature;
    PointerUses uses;
};

std::vector<SeenKernel> kernelsIn(const Observation& seen, const SourceOutline& outline);

/// A launcher may be told its block, and may have references for handing back how long it took.
void proposeLaunchSettings(CallReading& reading);
/// One for each parameter. `seen` is what `call` did on images of `probeSize`.
std::vector<Proposal::Item> correctedBy(const Observation& seen, const UserKernel& kernel, const KernelCall& call,
                                        const std::vector<SeenKernel>& kernels, Dim3 probeSize, bool isFirstCall);

} // namespace jetdyno
