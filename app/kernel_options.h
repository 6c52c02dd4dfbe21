#pragma once

#include "core/user_kernel/user_kernel.h"
#include "core/workload/selection.h"

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
class Option;
} // namespace CLI

namespace jetdyno {

/// What the command line says about a user's kernel, over what its binding file holds.
struct KernelOptions {
    std::string kernel;
    std::optional<std::string> arguments;
    std::vector<std::function<void(Binding&)>> changes;
    bool saveBinding = false;
    /// Some -D on the command line has several values.
    bool namesDefineAxis = false;

    bool isEmpty() const { return kernel.empty() && !arguments && changes.empty() && !saveBinding; }
};

void addKernelOptions(CLI::App& command, KernelOptions& options);

/// readPackage() and requireNoKernelOptions() throw InputError.
KernelPackage readPackage(const std::string& sourcePath, const KernelOptions& options);
/// Works out how the package is called, with the typed arguments. Throws InputError.
void readCall(KernelPackage& package, const KernelOptions& options, const Selection& selection);
void requireNoKernelOptions(const KernelOptions& options);

} // namespace jetdyno
