#include "core/image/image_loading.h"

#include "core/image/image_file.h"
#include "core/image/scene_images.h"
#include "core/support/files.h"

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

Truth readTruth(const TruthFiles& files, const ImageFormat& format)
{
    const auto readLikeTheImages = [&](const std::string& path) {
        SharedImage image = readImage(path);
        if (image->format().width != format.width || image->format().height != format.height)
            throw InputError("'" + path + "' is " + describe(image->format()) + ", but the images are " +
                             describe(format));
        return image;
    };
    if (hasImageExtension(files.path)) {
        Truth truth{readLikeTheImages(files.path), files.scale,
                    files.maskPath.empty() ? nullptr : readLikeTheImages(files.maskPath)};
        if (valueRange(truth.disparity->view()).maximum <= 0 ||
            (truth.mask && valueRange(truth.mask->view()).maximum <= 0))
            throw InputError("'" + files.path +
                             "' leaves no pixel to judge, since 0 there or in the mask means unknown");
        return truth;
    }
    if (files.scale != 1 || !files.maskPath.empty())
        throw InputError("a scale and a mask go with a disparity image, which '" + files.path + "' is not");
    std::string text = readFile(files.path);
    std::replace_if(
        text.begin(), text.end(),
        [](char letter) {
            return contains(",;\r\n\t", {&letter, 1});
        },
        ' ');
    const std::vector<std::string> numbers = words(text);
    std::array<double, 9> homography{};
    for (std::size_t index = 0; index < homography.size(); ++index) {
        const std::optional<double> number =
            numbers.size() == homography.size() ? parseNumber(numbers[index]) : std::nullopt;
        if (!number)
            throw InputError("'" + files.path + "' is neither an image nor the nine numbers of a homography");
        homography[index] = *number;
    }
    const auto& [a, b, c, d, e, f, g, h, i] = homography;
    if (a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) == 0)
        throw InputError("'" + files.path + "' is no homography, since it has no inverse");
    return {nullptr, 1, nullptr, homography};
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
    set.source.truth = source.truth;
    if (!source.truth.path.empty())
        set.truth = std::make_shared<Truth>(readTruth(source.truth, set.images.at(0)->format()));
    return set;
}

} // namespace jetdyno
