#include "core/image/image_loading.h"

#include "core/image/image_file.h"
#include "core/image/scene_images.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> imagesIn(const fs::path& folder)
{
    std::error_code error;
    const fs::directory_iterator entries(folder, error);
    if (error)
        throw InputError(fmt::format("cannot read the folder '{}': {}", folder.string(), error.message()));
    std::vector<std::string> files;
    for (const fs::directory_entry& entry : entries) {
        const bool hidden = entry.path().filename().string().front() == '.';
        if (!hidden && hasImageExtension(entry.path()) && !entry.is_directory(error))
            files.push_back(entry.path().string());
    }
    if (files.empty())
        throw InputError(fmt::format("the folder '{}' holds no images", folder.string()));
    std::sort(files.begin(), files.end(), naturalLess);
    return files;
}

} // namespace

std::vector<std::string> listImageFiles(const std::vector<std::string>& filesAndFolders)
{
    std::vector<std::string> files;
    for (const std::string& given : filesAndFolders) {
        std::error_code error;
        const fs::path path = fs::absolute(given, error);
        if (error)
            throw InputError(fmt::format("cannot read '{}': {}", given, error.message()));
        const std::vector<std::string> found =
            fs::is_directory(path, error) ? imagesIn(path) : std::vector{path.string()};
        files.insert(files.end(), found.begin(), found.end());
    }
    return files;
}

ImageSet loadImages(const ImageSource& source, const LoadProgress& progress)
{
    if (source.scene)
        return renderSceneImages(*source.scene, progress);
    ImageSet set{{listImageFiles(source.paths), {}}, {}};
    for (const std::string& path : set.source.paths) {
        if (progress)
            progress(static_cast<int>(set.images.size()), static_cast<int>(set.source.paths.size()));
        set.images.push_back(readImage(path));
    }
    return set;
}

} // namespace jetdyno
