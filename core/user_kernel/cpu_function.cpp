#include "core/host_code/compiled_types.h"
#include "core/support/files.h"
#include "core/user_kernel/kernel_call.h"
#include "core/user_kernel/kernel_files.h"
#include "core/user_kernel/read_call.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

KernelSource sourceOfCpu(const KernelPackage& package, const CpuFunction& cpu)
{
    KernelSource source =
        sourceOf(package, cpu.path.empty() ? authorsDefines(package, {}) : usualDefines(package.binding));
    if (!cpu.path.empty()) {
        source.file = cpu.path;
        source.text = cpu.text;
    }
    return source;
}

/// The files in which to look for it. The kernel's own has no path.
std::vector<std::string> placesOfCpuFunction(const KernelPackage& package, const std::string& named)
{
    const std::filesystem::path folder = std::filesystem::path(package.path).parent_path();
    if (!named.empty())
        return {folder / named};
    std::vector<std::string> paths;
    std::error_code ignored;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (entry.path().extension() == ".cpp")
            paths.push_back(entry.path());
    }
    std::sort(paths.begin(), paths.end());
    paths.insert(paths.begin(), "");
    return paths;
}

/// Whole numbers may be packed into words on one side, and not on the other.
void requireSameValues(const KernelParameter& parameter, const Argument& buffer)
{
    const ValueType own = parameter.type.value_or(buffer.type);
    const bool arePacked = !isFloating(own.scalar) && !isFloating(buffer.type.scalar) &&
                           (own.bytes() == buffer.type.bytes() || (own.bytes() == 1 && buffer.type.bytes() == 4));
    if (own.scalar != buffer.type.scalar && !arePacked)
        throw InputError("it takes '{}', and the GPU's '{}' holds {}", parameter.declaration, buffer.parameter.name,
                         toText(buffer.type));
}

/// By their names, and the rest in their order: inputs with inputs, and outputs with outputs.
void shareBuffers(CpuFunction& cpu, const UserKernel& kernel)
{
    const PointerUses uses = pointerUsesOf(cpu.signature);
    std::vector<const Argument*> unused;
    for (const Argument& argument : kernel.arguments) {
        if (argument.role)
            unused.insert(&argument == &kernel.mainOutput() ? unused.begin() : unused.end(), &argument);
    }
    for (const bool byName : {true, false}) {
        for (std::size_t index = 0; index < cpu.arguments.size(); ++index) {
            const KernelParameter& parameter = cpu.signature.parameters[index];
            if (!parameter.takesBuffer() || !cpu.arguments[index].text.empty())
                continue;
            const auto match = findWhere(unused, [&](const Argument* each) {
                return byName ? each->parameter.name == parameter.name
                              : isWritten(each->role.value_or(Role::In)) == isWritten(uses.at(parameter.name).role);
            });
            if (match == unused.end() && !byName)
                throw InputError("{} has no buffer for '{}'; give both parameters one name", kernel.signature().name,
                                 parameter.declaration);
            if (match == unused.end())
                continue;
            requireSameValues(parameter, **match);
            cpu.arguments[index] = {(*match)->parameter.name};
            unused.erase(match);
        }
    }
    if (isAmong(&kernel.mainOutput(), unused))
        throw InputError("none of its parameters takes the output '{}'", kernel.mainOutput().parameter.name);
}

void shareNumbers(CpuFunction& cpu, const UserKernel& kernel)
{
    // Under the kernel's names, so that a formula can refer to the buffers.
    Signature renamed = cpu.signature;
    for (std::size_t index = 0; index < cpu.arguments.size(); ++index)
        renamed.parameters[index].name =
            cpu.arguments[index].text.empty() ? renamed.parameters[index].name : cpu.arguments[index].text;
    const PointerUses uses = pointerUsesOf(renamed);
    std::vector<std::string> unused;
    for (const Argument& argument : kernel.arguments) {
        const bool isShared = anyOf(renamed.parameters,
                                    [&](const KernelParameter& each) { return each.name == argument.parameter.name; });
        if (argument.parameter.passing == Passing::Value && !isShared &&
            proposeNumbers(argument.parameter, kernel.signature(), pointerUsesOf(kernel.signature())).isWeak)
            unused.push_back(argument.parameter.name);
    }
    for (std::size_t index = 0; index < cpu.arguments.size(); ++index) {
        const KernelParameter& parameter = cpu.signature.parameters[index];
        Proposal::Item& item = cpu.arguments[index];
        if (parameter.takesBuffer())
            continue;
        const bool hasNamesake = anyOf(kernel.arguments, [&](const Argument& each) {
            return each.parameter.name == parameter.name && !each.role;
        });
        item = parameter.passing == Passing::Opaque ? Proposal::Item{"null"}
               : hasNamesake                        ? Proposal::Item{parameter.name}
                                                    : proposeNumbers(parameter, renamed, uses);
        if (item.isWeak && !unused.empty()) {
            item.text = unused.front();
            unused.erase(unused.begin());
        }
    }
}

} // namespace

std::vector<std::string> likelyCpuFunctions(const SourceOutline& outline, const Signature& callee)
{
    const auto buffers = countWhere(callee.parameters, std::mem_fn(&KernelParameter::takesBuffer));
    std::vector<std::string> names;
    for (const FunctionDefinition& each : outline.functions()) {
        if (each.runsOn != RunsOn::Host || each.name == "main" || !each.templateParameters.empty() ||
            !isAmong("for", each.body) ||
            hasWord(each.name, {"compare", "check", "verify", "print", "init", "fill", "load", "save", "read", "write",
                                "equal", "diff", "get"}))
            continue;
        const PointerUses uses = pointerUsesOf(outline.signatureOf(each));
        const auto pointers = static_cast<std::ptrdiff_t>(uses.size());
        if (!anyOf(uses, [](const auto& use) { return isWritten(use.second.role) && !use.second.isWeak; }))
            continue;
        const bool saysSo = hasWord(each.name, {"cpu", "host", "omp", "openmp", "serial", "gold", "ref", "reference"});
        const auto usesGpu = [&](const std::string& name) {
            return startsWith(name, "cuda") ||
                   anyOf(outline.kernelNames(), [&](const std::string& kernel) { return plainNameOf(kernel) == name; });
        };
        if ((pointers == buffers ? saysSo || buffers > 1 : saysSo && pointers > 1) &&
            !anyOf(outline.namesReachedFrom(each), usesGpu))
            addOnce(names, each.name);
    }
    return names;
}

CpuFunction readCpuFunction(const UserKernel& kernel, const SourceOutline& outline)
{
    const KernelPackage& package = kernel.package;
    const auto [file, name] = splitCpuFunction(package.binding.cpu);
    for (const std::string& path : placesOfCpuFunction(package, file)) {
        if (file.empty() && !path.empty() && !contains(readFileStart(path, 1U << 22U), plainNameOf(name)))
            continue;
        CpuFunction cpu{path, path.empty() ? "" : readPackage(path, package.binding).text, {}, {}};
        const SourceOutline own = path.empty() ? outline : SourceOutline(cpu.text, usualDefines(package.binding));
        const Tokens wanted = name.empty() ? likelyCpuFunctions(own, kernel.signature()) : Tokens{name};
        if (wanted.size() != 1)
            throw InputError("name the function too, as in --cpu {}:{}", file,
                             wanted.empty() ? "FUNCTION" : wanted.front());
        const auto found = findWhere(own.functions(), [&](const FunctionDefinition& each) {
            return each.runsOn != RunsOn::Kernel && isNameOf(each, wanted.front());
        });
        if (found == own.functions().end())
            continue;
        if (found->name == "main" || isAmong(&*found, launchersIn(own, "")))
            throw InputError("{} is no function for the CPU alone", found->name);
        try {
            const Signature declared = own.signatureOf(*found, name);
            cpu.function = hostFunctionOf(declared, own);
            cpu.signature = withCompiledTypes(declared, sourceOfCpu(package, cpu), cpu.function);
            cpu.arguments.resize(cpu.signature.parameters.size());
            shareBuffers(cpu, kernel);
            shareNumbers(cpu, kernel);
        } catch (const InputError& error) {
            throw InputError("cannot use {} on the CPU: {}", found->name, error.what());
        }
        return cpu;
    }
    const Tokens likely = likelyCpuFunctions(outline, kernel.signature());
    throw InputError("there is no function '{}' in {}{}", name,
                     file.empty() ? kernel.workload.name + " or in a .cpp file beside it" : file,
                     likely.empty() ? "" : "; for the CPU there is " + join(likely, " and "));
}

CpuCall KernelCall::onCpu(const FrameLayout& layout) const
{
    if (!m_kernel.reading.cpu)
        throw InputError(m_kernel.workload.name + " runs only on a GPU");
    const CpuFunction& cpu = *m_kernel.reading.cpu;
    std::vector<Argument> arguments;
    for (KernelParameter parameter : cpu.signature.parameters) {
        const std::string& text = cpu.arguments.at(arguments.size()).text;
        const auto shared =
            findWhere(m_kernel.arguments, [&](const Argument& each) { return each.parameter.name == text; });
        parameter.name = shared != m_kernel.arguments.end() ? text : parameter.name;
        Argument& argument = arguments.emplace_back(
            parameter.takesBuffer()
                ? *shared
                : parseArgument(parameter, shared != m_kernel.arguments.end() ? shared->text : text));
        argument.parameter = parameter;
    }
    HostProgram& program = HostProgram::of(sourceOfCpu(m_kernel.package, cpu), cpu.function);
    CpuCall code;
    code.useThreads = [&program](int threads) { program.useThreads(threads); };
    code.run = [&program, layout, call = bind(cpu.signature, arguments)](std::byte* inputs, std::byte* output) mutable {
        std::vector<std::byte> tables(call.setUp.scratchBytes);
        const auto number = [](std::byte* place) { return reinterpret_cast<std::uint64_t>(place); };
        const DeviceAddresses addresses = addressesOf(layout, number(inputs), number(output), number(tables.data()));
        for (Transfer& table : call.setUp.transfers) {
            table.contents.bind(addresses);
            std::copy(table.contents.bytes.begin(), table.contents.bytes.end(), &tables[table.to.offset]);
        }
        std::vector<void*> values;
        for (KernelArgument& argument : call.arguments) {
            argument.bind(addresses);
            values.push_back(argument.bytes.data());
        }
        program.callHere(values.data());
    };
    return code;
}

} // namespace jetdyno
