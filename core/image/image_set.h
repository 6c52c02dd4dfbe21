#pragma once

#include "core/image/image.h"
#include "core/image/sample_scene.h"

#include <optional>
#include <string>
#include <vector>

namespace jetdyno {

/// Where a set of images comes from: files, or else the sample scene.
struct ImageSource {
    std::vector<std::string> paths;
    std::optional<SceneSpec> scene;

    bool operator==(const ImageSource& other) const { return paths == other.paths && scene == other.scene; }
    bool operator!=(const ImageSource& other) const { return !(*this == other); }
};

/// What a trial remembers of its inputs.
struct InputRecord {
    ImageSource source;
    ImageFormat format;
    int count = 0;

    bool operator==(const InputRecord& other) const
    {
        return source == other.source && format == other.format && count == other.count;
    }
};

/// "5 × 1080x720 8-bit RGB".
std::string describe(const InputRecord& inputs);

/// Images in memory; cheap to copy. For files, `source.paths` runs parallel to `images`.
struct ImageSet {
    ImageSource source;
    std::vector<SharedImage> images;

    /// The file's name, or "frame 3".
    std::string name(std::size_t index) const;

    /// Just one image of the set. A scene's frames differ only in their noise, so of those it is the first.
    ImageSet only(std::size_t index) const;

    /// Throws InputError when the set is empty, or names the image whose format differs from most.
    InputRecord record() const;

    std::vector<ImageView> views() const;
};

} // namespace jetdyno
