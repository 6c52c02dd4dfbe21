#include "app/cli/measuring.h"
#include "core/image_io/image_file.h"
#include "core/user_kernel/kernel_files.h"
#include "core/user_kernel/user_subject.h"
#include "kernels/backends/cuda/kernel_library.h"
#include "kernels/catalogue.h"

#include <fmt/core.h>

namespace jetdyno::cli {
namespace {

/// A slip in the source can be what makes its signature unreadable, and the compiler names that better.
void throwIfMalformed(KernelPackage package)
{
    package.binding.kernel.clear();
    KernelBuild build;
    try {
        build = cuda::buildWithoutGpu(sourceOf(package, usualDefines(package.binding)));
    } catch (const InputError&) {
        return;
    }
    const std::vector<CompilerMessage> messages = messagesIn(build.log);
    if (anyOf(messages, [](const CompilerMessage& each) { return each.isError && contains(each.text, "expected"); }))
        throw InputError(build.problem);
}

} // namespace

const Workload& settleWorkload(RunOptions& options)
{
    Selection& selection = options.selection;
    if (namesKernelFile(selection.workload)) {
        KernelPackage package = readPackage(selection.workload, options.kernel);
        try {
            readCall(package, options.kernel, selection);
            selection.source = openKernel(package, builtInWorkloads(), readImage)->version();
        } catch (const InputError&) {
            throwIfMalformed(package);
            throw;
        }
    } else {
        requireNoKernelOptions(options.kernel);
    }
    const Workload& workload = workloadOf(selection, builtInWorkloads());
    selection.workload = workload.name;
    return workload;
}

void keepBinding(const RunOptions& options)
{
    const SharedKernel kernel = userKernelOf(options.selection.source);
    if (!kernel || (!options.kernel.arguments && !options.kernel.saveBinding))
        return;
    const std::string& path = kernel->package.path;
    Binding binding = options.kernel.saveBinding ? kernel->binding() : readBinding(path, kernel->binding().kernel);
    // The arguments are those of that function.
    binding.launcher = kernel->binding().launcher;
    binding.arguments = kernel->binding().arguments;
    binding.basis.parameters = kernel->binding().basis.parameters;
    try {
        writeBinding(path, binding);
        fmt::print(stderr, "The binding is kept in '{}'.\n", bindingPathOf(path));
    } catch (const InputError& error) {
        if (options.kernel.saveBinding)
            throw;
        printWarning(std::string("the arguments are not kept: ") + error.what());
    }
}

} // namespace jetdyno::cli
