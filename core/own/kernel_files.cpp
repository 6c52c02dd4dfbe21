#include "core/own/kernel_files.h"

#include "core/image/image_file.h"
#include "core/own/expectation.h"
#include "core/session/session_folder.h"
#include "core/support/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno {
namespace {

namespace fs = std::filesystem;

constexpr int bindingFormat = 1;
constexpr std::string_view revisionPrefix = "rev-";

bool isFile(const fs::path& path)
{
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// The instances of a template share their binding.
std::string plainNameOf(const std::string& kernel)
{
    return trimmed(split(split(kernel, '<').front(), ':').back());
}

Json readBindingFile(const std::string& sourcePath)
{
    const std::string path = bindingPathOf(sourcePath);
    if (!isFile(path))
        return {{"format", bindingFormat}, {"kernel", ""}, {"kernels", Json::object()}};
    try {
        Json file = parseJson(readFile(path));
        if (file.at("format").get<int>() > bindingFormat)
            throw InputError("it is from a newer jetdyno");
        file.at("kernel").get<std::string>();
        file.at("kernels").get<std::map<std::string, Binding>>();
        return file;
    } catch (const std::exception& error) {
        throw InputError(fmt::format("cannot use '{}': {}; mend it or remove it", path, error.what()));
    }
}

fs::path revisionFolder()
{
    return dataFolder() / "kernels";
}

void keepRevision(const UserKernel& kernel)
{
    const fs::path path = revisionFolder() / (kernel.revision + ".json");
    Json json = packageToJson(kernel.package);
    json["reference_kernel"] =
        kernel.package.referenceKernel ? packageToJson(kernel.package.referenceKernel->package) : Json();
    json["has_reference_image"] = kernel.package.referenceImage != nullptr;
    try {
        std::error_code ignored;
        fs::create_directories(revisionFolder(), ignored);
        writeFile(path, dump(json));
    } catch (const InputError&) {
        // Only going back to this version is lost, and that says so when it is tried.
    }
}

/// The newest whose revision starts so.
Json readRevision(const std::string& start)
{
    std::optional<fs::directory_entry> newest;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(revisionFolder(), ignored)) {
        if (start.size() >= 6 && entry.path().filename().string().rfind(start, 0) == 0 &&
            entry.path().extension() == ".json" &&
            (!newest || entry.last_write_time(ignored) > newest->last_write_time(ignored)))
            newest = entry;
    }
    Json json = parseJsonOrNull(newest ? readFile(newest->path()) : "");
    if (!json.is_object() || !json.contains("has_reference_image"))
        throw InputError(fmt::format("the version rev-{} is not in '{}', which keeps those that were opened here",
                                     start.substr(0, 6), revisionFolder().string()));
    return json;
}

SharedKernel asReference(KernelPackage package)
{
    package.binding.reference.clear();
    return bindKernel(std::move(package));
}

/// With no binding of its own it gets the subject's numbers and flags. An earlier draft of the same kernel also gets
/// its geometry, which would mean nothing to another.
Binding bindingForReference(const fs::path& path, const Binding& subject)
{
    if (isFile(bindingPathOf(path)))
        return readBinding(path);
    const std::vector<std::string> names =
        SourceOutline(readPackage(path, subject).text, usualDefines(subject)).kernelNames();
    Binding binding = subject;
    if (names.size() == 1 && plainNameOf(names.front()) != plainNameOf(subject.kernel)) {
        binding.kernel = binding.grid = binding.sharedBytes = "";
        binding.block.reset();
    }
    for (auto& [name, values] : binding.defines)
        values.resize(1);
    return binding;
}

void loadReference(KernelPackage& package, const Catalogue& catalogue)
{
    const std::string& reference = package.binding.reference;
    const fs::path path = referencePathOf(package);
    if (reference.rfind(revisionPrefix, 0) == 0 && !isFile(path))
        package.referenceKernel = asReference(packageFromJson(readRevision(reference.substr(revisionPrefix.size()))));
    else if (namesKernelFile(reference))
        package.referenceKernel = asReference(readPackage(path, bindingForReference(path, package.binding)));
    else if (isFile(path) || contains(reference, "/") || hasImageExtension(path))
        package.referenceImage = readImage(path);
    else
        parseBuiltInReference(reference, catalogue);
}

} // namespace

fs::path referencePathOf(const KernelPackage& package)
{
    return fs::path(package.path).parent_path() / package.binding.reference;
}

std::string bindingPathOf(const std::string& sourcePath)
{
    return sourcePath + ".binding";
}

Binding readBinding(const std::string& sourcePath, const std::string& kernel)
{
    const Json file = readBindingFile(sourcePath);
    const auto keptFor = [&](const std::string& name) { return file["kernels"].value(plainNameOf(name), Binding{}); };
    const Binding last = keptFor(file["kernel"]);
    Binding binding = kernel.empty() ? last : keptFor(kernel);
    if (binding.kernel.empty()) {
        binding.defines = last.defines;
        binding.includeFolders = last.includeFolders;
        binding.flags = last.flags;
    }
    if (binding.kernel.empty() || contains(kernel, "<") || contains(kernel, "::"))
        binding.kernel = kernel;
    return binding;
}

void writeBinding(const std::string& sourcePath, const Binding& binding)
{
    Json file = readBindingFile(sourcePath);
    file["kernel"] = binding.kernel;
    file["kernels"][plainNameOf(binding.kernel)] = binding;
    writeFile(bindingPathOf(sourcePath), dump(file, 2) + "\n");
}

KernelPackage readPackage(const std::string& sourcePath, const Binding& binding, std::vector<std::string>* headers)
{
    const fs::path path = fs::absolute(sourcePath).lexically_normal();
    const auto findHeader = [&](const std::string& name, bool isQuoted,
                                const std::string& from) -> std::optional<SourceFile> {
        std::vector<fs::path> folders(isQuoted ? 1 : 0, fs::path(from).parent_path());
        for (const std::string& folder : binding.includeFolders)
            folders.push_back(path.parent_path() / folder);
        for (const fs::path& folder : folders) {
            const std::string header = (folder / name).lexically_normal();
            // A board has its own system headers, for its own processor and toolkit.
            if (!isFile(header) || (header.rfind("/usr/", 0) == 0 && contains(header, "/include/")))
                continue;
            if (headers != nullptr)
                headers->push_back(header);
            return SourceFile{header, readFile(header)};
        }
        return std::nullopt;
    };
    const std::string text = readFile(path);
    if (contains(text, std::string_view("\0", 1)))
        throw InputError(fmt::format("'{}' is not source text in UTF-8 or ASCII", sourcePath));
    return {path, flattenSource({path, text}, findHeader), binding};
}

SharedKernel openKernel(KernelPackage package, const Catalogue& catalogue)
{
    try {
        if (!package.binding.reference.empty())
            loadReference(package, catalogue);
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot check against '{}': {}", package.binding.reference, error.what()));
    }
    SharedKernel kernel = bindKernel(std::move(package));
    keepRevision(*kernel);
    return kernel;
}

void attachKernel(OwnKernel& own)
{
    if (!own.isSet() || own.loaded)
        return;
    const Json json = readRevision(own.revision);
    KernelPackage package = packageFromJson(json);
    if (json.value("reference_kernel", Json()).is_object())
        package.referenceKernel = bindKernel(packageFromJson(json["reference_kernel"]));
    if (json["has_reference_image"] == true)
        package.referenceImage = readImage(referencePathOf(package));
    const SharedKernel kernel = bindKernel(std::move(package));
    if (kernel->revision != own.revision)
        throw InputError(fmt::format("the reference of '{}' has changed since that version ran", own.path));
    own.loaded = kernel;
}

void forkKernel(const std::string& sourcePath, const Workload& workload, const Selection& selection,
                const InputRecord& inputs)
{
    const Config config = gpuKernelOf(
        selection, workload, selection.variants.empty() ? workload.variants.front() : selection.variants.front());
    const std::unique_ptr<Job> job = workload.plan(inputs.format, inputs.count, config.parameters);
    const KernelSource source = job->kernel(config.kernelChoice());
    const std::optional<ForkRecipe> recipe = job->forkRecipe(config.kernelChoice());
    if (!recipe || !workload.deviceText)
        throw InputError(workload.name + " has no single kernel to copy");
    std::string text = fmt::format("// A copy of jetdyno's {}, for {}.\n", describeWorkload(config), describe(inputs));
    for (const auto& [name, value] : source.defines)
        text += fmt::format("#define {} {}\n", name, value);
    text += "\n" + withoutLineDirectives(workload.deviceText(source.file));

    Binding binding;
    binding.kernel = source.entry;
    binding.arguments = parseArgumentList(recipe->arguments, SourceOutline(text, {}).signatureOf(source.entry));
    binding.grid = recipe->grid;
    binding.block = config.block;
    binding.sharedBytes = recipe->sharedBytes;
    binding.reference = recipe->hasReference ? describeWorkload(config) : "";
    for (const Parameter& tunable : hasTunables(config.variant) ? workload.tunables : std::vector<Parameter>{}) {
        const std::string name = upperCase(tunable.name);
        const std::vector<std::string> numbers =
            slice(tunable.choices, tunable.choices.front() == automatic ? 1 : 0, tunable.choices.size());
        if (source.defines.count(name) > 0)
            binding.addDefine(fmt::format("{}={},{}", name, source.defines.at(name), join(numbers, ",")));
    }
    writeBinding(sourcePath, binding);
    writeFile(sourcePath, text);
}

} // namespace jetdyno
