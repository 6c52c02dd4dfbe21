#include "app/cli/own_kernel.h"

#include "app/cli/output.h"
#include "core/own/kernel_files.h"
#include "core/own/user_job.h"
#include "kernels/catalogue.h"
#include "kernels/cuda/own_compiler.h"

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
    if (std::any_of(messages.begin(), messages.end(),
                    [](const CompilerMessage& each) { return each.isError && contains(each.text, "expected"); }))
        throw InputError(build.problem);
}

} // namespace

const Workload& settleWorkload(RunOptions& options)
{
    Selection& selection = options.selection;
    if (namesKernelFile(selection.workload)) {
        const KernelPackage package = readPackage(selection.workload, options.kernel);
        try {
            selection.own = markOf(openKernel(package, builtInWorkloads()));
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

std::string describeBinding(const UserKernel& kernel, const InputRecord& inputs)
{
    const KernelCall call(kernel, inputs.format, inputs.count);
    std::vector<std::vector<std::string>> rows;
    for (const Argument& argument : kernel.arguments) {
        const std::string value = call.explain(argument);
        rows.push_back({"  " + argument.parameter.declaration, argument.text, value == argument.text ? "" : value});
    }
    const bool isKept = std::filesystem::exists(bindingPathOf(kernel.package.path));
    const KernelChoice own{{}, {}, kernel.workload.defaultBlock};
    std::string text =
        fmt::format("{} in {} ({}){}\n{}  own block {}, grid {}", kernel.signature.name, kernel.workload.name,
                    kernel.workload.variants.front(), isKept ? ", with " + bindingPathOf(kernel.workload.name) : "",
                    formatTable(rows), toText(own.block), toText(coveringGrid(call.work(own), own.block)));
    if (const int bytes = call.sharedBytes(own); bytes > 0)
        text += fmt::format(", {} bytes of dynamic shared memory", bytes);
    if (!kernel.binding().reference.empty())
        text += ", checked against " + kernel.binding().reference;
    for (const std::string& note : kernel.notes)
        text += "\n  note: " + note;
    return text + "\n";
}

std::string describeMessages(const KernelBuild& build)
{
    std::string text;
    for (const CompilerMessage& message : messagesIn(build.log))
        text += describe(message) + "\n";
    return text;
}

KernelSource usualSourceOf(const UserKernel& kernel, const InputRecord& inputs)
{
    return UserJob(kernel, inputs.format, inputs.count).kernel({{}, {}, kernel.workload.defaultBlock});
}

void keepBinding(const RunOptions& options)
{
    const SharedKernel& kernel = options.selection.own.loaded;
    if (!kernel || (!options.kernel.arguments && !options.kernel.saveBinding))
        return;
    const std::string& path = kernel->package.path;
    Binding binding = options.kernel.saveBinding ? kernel->binding() : readBinding(path, kernel->signature.name);
    binding.arguments = kernel->binding().arguments;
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
