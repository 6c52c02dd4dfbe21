#pragma once

#include "core/host_code/host_program.h"
#include "core/launch/finding.h"
#include "core/user_kernel/proposal.h"

namespace jetdyno {

/// The user's own function for the CPU.
struct CpuFunction {
    /// Of another file than the kernel's; else empty. The text has its headers written into it.
    std::string path;
    std::string text;
    HostFunction function;
    Signature signature;
    /// For each parameter, the name of the GPU's argument that it gets too, or else a formula.
    std::vector<Proposal::Item> arguments = {};
};

/// How jetdyno takes a file to be called. It holds all that the compiler and the file's own code have told, so that a
/// kept version opens without them.
struct CallReading {
    /// The function that is bound: the launcher, or else the kernel.
    Signature callee;
    Proposal proposal;
    /// Unset for a bare kernel.
    std::optional<HostFunction> launcher = {};
    /// The one whose block a trial sets.
    std::string kernel = {};
    bool usesSharedMemory = false;
    bool suggestsPlanes = false;
    /// The pitches that the code takes and never uses.
    std::vector<std::string> unusedPitches = {};
    /// What the launcher uses of other files, which gives it 0: before its last launch, and after.
    std::vector<std::string> skipped = {};
    std::vector<std::string> skippedLater = {};
    /// The inputs of which the launcher makes a copy that its kernels write.
    std::vector<std::string> changedCopies = {};
    std::optional<CpuFunction> cpu = {};
    /// For the user, before a run.
    std::vector<std::string> notes = {};
    /// For a version that another is raced against: the workload and the kernel that it stands in for.
    std::vector<std::string> standsFor = {};

    /// The rest is what trying it has shown. This is the revision that was tried, if that came to another reading.
    std::string triedFrom = {};
    /// Every trial gets these.
    std::vector<Finding> findings = {};
    std::optional<Finding> failure = {};
};

/// For a kernel on its own.
CallReading readBareKernel(const Signature& kernel, const SourceOutline& outline);

void to_json(Json& json, const CallReading& reading);
void from_json(const Json& json, CallReading& reading);

} // namespace jetdyno
