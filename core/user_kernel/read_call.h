#pragma once

#include "core/user_kernel/user_kernel.h"

/// Works out how a file is to be called. That may compile it, and call its launcher in a child process. Each function
/// throws InputError.
namespace jetdyno {

struct CallWishes {
    /// What `--args` says, over the binding's own arguments.
    std::optional<std::string> arguments = {};
    /// The user wants a trial on the CPU, for which the file's one likely function will do.
    bool needsCpu = false;
};

/// Gives the package its reading, and fits the binding's arguments to that.
void readCall(KernelPackage& package, const CallWishes& wishes = {});

/// The host functions that launch a kernel and can be bound, the likeliest first. `kernel` may be empty.
std::vector<const FunctionDefinition*> launchersIn(const SourceOutline& outline, const std::string& kernel);
/// With the binding as it is, and a proposal that the launcher's own calls have corrected.
CallReading readLauncher(const KernelPackage& package, const Signature& callee, const HostFunction& function,
                         const SourceOutline& outline);
/// The function that the binding names, with the arguments that it shares with the kernel.
CpuFunction readCpuFunction(const UserKernel& kernel, const SourceOutline& outline);
/// The host functions that look like the callee's job done on the CPU.
std::vector<std::string> likelyCpuFunctions(const SourceOutline& outline, const Signature& callee);

} // namespace jetdyno
