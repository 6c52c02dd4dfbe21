#include "core/own/kernel_files.h"

#include "core/image/image_file.h"
#include "core/own/expectation.h"
#include "core/session/session_folder.h"
#include "core/support/files.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view revisionPrefix = "rev-";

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
        if (start.size() >= 6 && startsWith(entry.path().filename().string(), start) &&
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
    if (isRegularFile(bindingPathOf(path)))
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
    if (startsWith(reference, revisionPrefix) && !isRegularFile(path))
        package.referenceKernel = asReference(packageFromJson(readRevision(reference.substr(revisionPrefix.size()))));
    else if (namesKernelFile(reference))
        package.referenceKernel = asReference(readPackage(path, bindingForReference(path, package.binding)));
    else if (isRegularFile(path) || contains(reference, "/") || hasImageExtension(path))
        package.referenceImage = readImage(path);
    else
        parseBuiltInReference(reference, catalogue);
}

} // namespace

fs::path referencePathOf(const KernelPackage& package)
{
    return fs::path(package.path).parent_path() / package.binding.reference;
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
            if (!isRegularFile(header) || (startsWith(header, "/usr/") && contains(header, "/include/")))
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

} // namespace jetdyno
