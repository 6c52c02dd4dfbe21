#include "core/user_kernel/kernel_files.h"

namespace jetdyno {
namespace {

std::string bindingNameOf(const KernelPackage& package)
{
    return std::filesystem::path(bindingPathOf(package.path)).filename();
}

void fitMacros(KernelPackage& package)
{
    Binding& binding = package.binding;
    const std::map<std::string, std::string> before = std::exchange(binding.basis.macros, {});
    for (auto define = binding.defines.begin(); define != binding.defines.end();) {
        auto& [name, values] = *define;
        const MacroDefinition own = definitionIn(package.text, name);
        const std::string place =
            fmt::format("line {}{}", own.line,
                        own.path == package.path ? "" : " of " + std::filesystem::path(own.path).filename().string());
        const bool disagrees = before.count(name) > 0 && own.line > 0 && own.value != values.front();
        // A macro that is tied to the block is meant to override whatever the source says.
        const bool isEdited = disagrees && !isAmong(before.at(name), {own.value, BindingBasis::unknown}) &&
                              !contains(values.front(), "block.");
        if (isEdited)
            package.bindingNotes[name] = fmt::format("{} has been edited, so {} is {}, and not {} as in {}", place,
                                                     name, own.value, values.front(), bindingNameOf(package));
        else if (disagrees)
            package.bindingNotes[name] =
                fmt::format("{}={} from the binding overrides {} ({})", name, values.front(), place, own.value);
        // The other values of a sweep stay, behind the source's own.
        if (isEdited && (values.size() == 1 || !parseNumber(own.value))) {
            define = binding.defines.erase(define);
            continue;
        }
        if (isEdited) {
            values.erase(std::remove(values.begin(), values.end(), own.value), values.end());
            values.insert(values.begin(), own.value);
        }
        binding.basis.macros[name] = own.value;
        ++define;
    }
}

void fitKernelName(KernelPackage& package, const SourceOutline& outline)
{
    std::string& kernel = package.binding.kernel;
    const std::vector<std::string> names = outline.kernelNames();
    if (!package.binding.basis.hasKernel || kernel.empty() || names.size() != 1 ||
        plainNameOf(names.front()) == plainNameOf(kernel))
        return;
    package.bindingNotes[kernel] = fmt::format("{} is stale: it names the kernel '{}', and the file's only one is '{}'",
                                               bindingNameOf(package), kernel, names.front());
    kernel = names.front();
}

std::string typeTextOf(const KernelParameter& parameter)
{
    return (parameter.type ? toText(*parameter.type) : "other") + (parameter.takesBuffer() ? "*" : "");
}

bool isOutdated(const KernelParameter& parameter, const std::string& text, const std::string& typeBefore)
{
    const bool isKnown = typeBefore != BindingBasis::unknown;
    if (typeBefore == typeTextOf(parameter))
        return false;
    try {
        const Argument argument = parseArgument(parameter, text);
        // Without a type of its own, an argument follows its parameter. Words may well hold pixels, but floats are no
        // integers.
        return argument.hasOwnType && parameter.type && parameter.type->scalar != argument.type.scalar &&
               (isKnown || (parameter.type->lanes == 1 && isFloating(parameter.type->scalar)));
    } catch (const InputError&) {
        return isKnown;
    }
}

} // namespace

void fitBindingToSource(KernelPackage& package)
{
    fitMacros(package);
    fitKernelName(package, SourceOutline(package.text, usualDefines(package.binding)));
}

void fitArguments(KernelPackage& package, const Signature& callee)
{
    Binding& binding = package.binding;
    std::map<std::string, std::string> before = std::exchange(binding.basis.parameters, {});
    for (const KernelParameter& parameter : callee.parameters) {
        const auto given = binding.arguments.find(parameter.name);
        const auto kept = before.extract(parameter.name);
        if (given == binding.arguments.end())
            continue;
        if (kept && isOutdated(parameter, given->second, kept.mapped())) {
            package.bindingNotes[parameter.name] =
                fmt::format("{} is stale: '{}' no longer fits '{}', which is bound afresh", bindingNameOf(package),
                            given->second, parameter.declaration);
            binding.arguments.erase(given);
        } else {
            binding.basis.parameters[parameter.name] = typeTextOf(parameter);
        }
    }
    for (const auto& [name, type] : before)
        package.bindingNotes[name] = fmt::format("{} is stale: it binds '{}', which {} does not have",
                                                 bindingNameOf(package), name, callee.name);
    binding.basis.parameters.merge(before);
}

} // namespace jetdyno
