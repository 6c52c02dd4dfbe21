#pragma once

#include "core/own/user_kernel.h"
#include "core/workload/selection.h"

/// A user's kernel on this machine's disk. Each function throws InputError, naming the file.
namespace jetdyno {

/// Without its namespace and template arguments, since the instances of a template share their binding.
std::string plainNameOf(const std::string& kernel);
/// "blur.cu.binding".
std::string bindingPathOf(const std::string& sourcePath);
/// What is kept for this kernel of the file, or with no name for the one that was last saved. With nothing kept for it,
/// only the flags of that one.
Binding readBinding(const std::string& sourcePath, const std::string& kernel = {});
/// Leaves the file's other kernels as they are, and never replaces a file that it cannot read.
void writeBinding(const std::string& sourcePath, const Binding& binding);

/// The file with its headers, but without its reference. The headers' paths are added to `headers`.
KernelPackage readPackage(const std::string& sourcePath, const Binding& binding,
                          std::vector<std::string>* headers = nullptr);
/// Loads the reference, binds the kernel, and keeps this version in the data folder.
SharedKernel openKernel(KernelPackage package, const Catalogue& catalogue);
/// Finds the version that a session or a plan names. Does nothing for a built-in workload.
void attachKernel(OwnKernel& own);

/// Writes a copy of a built-in kernel and its binding, which checks it against the workload that it came from.
void forkKernel(const std::string& sourcePath, const Workload& workload, const Selection& selection,
                const InputRecord& inputs);
/// Where the reference lies, if it is a file.
std::filesystem::path referencePathOf(const KernelPackage& package);

} // namespace jetdyno
