#pragma once

#include "core/image/image.h"
#include "core/image/sample_scene.h"
#include "core/image/truth.h"

#include <optional>
#include <string>
#include <vector>

namespace jetdyno {

/// Where a Truth comes from. The path names a disparity image, or a text file of a homography's nine numbers.
struct TruthFiles {
    std::string path;
    double scale = 1;
    std::string maskPath = {};

    bool operator==(const TruthFiles& other) const
    {
        return path == other.path && scale == other.scale && maskPath == other.maskPath;
    }
};

/// Where a set of images comes from: files, or else the sample scene.
struct ImageSource {
    std::vector<std::string> paths;
    std::optional<SceneSpec> scene;
    TruthFiles truth = {};

    bool operator==(const ImageSource& other) const
    {
        return paths == other.paths && scene == other.scene && truth == other.truth;
    }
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
    std::shared_ptr<const Truth> truth = {};

    /// The file's name, or "frame 3".
    std::string name(std::size_t index) const;

    /// Just one image of the set. A scene's frames differ only in their noise, so of those it is the first.
    ImageSet only(std::size_t index) const;

    /// Throws InputError when the set is empty, or names the image whose format differs from most.
    InputRecord record() const;

    std::vector<ImageView> views() const;
};

} // namespace jetdyno
