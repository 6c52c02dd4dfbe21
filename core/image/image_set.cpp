#include "core/image/image_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace jetdyno {

std::string describe(const InputRecord& inputs)
{
    return inputs.count == 1 ? describe(inputs.format) : fmt::format("{} × {}", inputs.count, describe(inputs.format));
}

std::string ImageSet::name(std::size_t index) const
{
    if (index < source.paths.size())
        return std::filesystem::path(source.paths[index]).filename().string();
    if (source.scene && source.scene->isStereo)
        return index == 0 ? "left" : "right";
    return fmt::format("frame {}", index + 1);
}

ImageSet ImageSet::only(std::size_t index) const
{
    if (source.paths.empty()) {
        ImageSet first{source, {images.at(0)}};
        if (first.source.scene)
            first.source.scene->frames = 1;
        return first;
    }
    return {{{source.paths.at(index)}, std::nullopt}, {images.at(index)}};
}

InputRecord ImageSet::record() const
{
    if (images.empty())
        throw InputError("there are no images to work on; open some, or use the sample scene");
    const auto alike = [&](const SharedImage& image) {
        return std::count_if(images.begin(), images.end(),
                             [&](const SharedImage& other) { return other->format() == image->format(); });
    };
    const auto typical = std::max_element(images.begin(), images.end(),
                                          [&](const auto& a, const auto& b) { return alike(a) < alike(b); });
    const ImageFormat& format = (*typical)->format();
    for (std::size_t index = 0; index < images.size(); ++index) {
        if (images[index]->format() != format) {
            throw InputError(
                fmt::format("the images must match in size, depth and channels: '{}' is {}, but '{}' is {}",
                            name(index), describe(images[index]->format()),
                            name(static_cast<std::size_t>(typical - images.begin())), describe(format)));
        }
    }
    return {source, format, static_cast<int>(images.size())};
}

std::vector<ImageView> ImageSet::views() const
{
    std::vector<ImageView> views;
    for (const SharedImage& image : images)
        views.push_back(image->view());
    return views;
}

} // namespace jetdyno
