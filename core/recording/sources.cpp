#include "core/recording/sources.h"

#include "core/support/files.h"
#include "core/support/json_support.h"

namespace jetdyno {
namespace {

std::filesystem::path pathOfLaunch(const std::string& revision)
{
    return dataFolder() / "launches" / std::filesystem::path(revision + ".json").filename();
}

} // namespace

SourceVersion openLaunch(LaunchPackage package)
{
    const SharedLaunch launch = bindLaunch(std::move(package));
    const std::filesystem::path path = pathOfLaunch(launch->revision);
    Json json;
    launch->pack(json);
    try {
        // A command or its environment may hold a password.
        std::error_code ignored;
        std::filesystem::create_directories(path.parent_path(), ignored);
        std::filesystem::permissions(path.parent_path(), std::filesystem::perms::owner_all, ignored);
        writeFile(path, dump(json));
    } catch (const InputError&) {
        // Only going back to this launch is lost, and that says so when it is tried.
    }
    return launch->version();
}

void loadSource(SourceVersion& source, ImageReader readImage)
{
    if (!source.needsLoading())
        return;
    const std::filesystem::path path = pathOfLaunch(source.revision);
    if (!isRegularFile(path) && namesKernelFile(source.path))
        return loadKeptKernel(source, readImage);
    try {
        source.workload = unpackLaunch(parseJson(readTextFile(path)))->version().workload;
    } catch (const std::exception&) {
        throw InputError("that launch of '{}' is not in '{}', which keeps those that were replayed here; record the "
                         "program again",
                         source.path, path.parent_path().string());
    }
}

SourceVersion unpackSource(const Json& json, SharedImage image)
{
    return holdsLaunch(json) ? unpackLaunch(json)->version() : unpackKernel(json, std::move(image))->version();
}

} // namespace jetdyno
