#pragma once

#include "core/image/image_set.h"
#include "core/workload/config.h"
#include "core/workload/job.h"
#include "core/workload/parameter.h"
#include "core/workload/result.h"

#include <functional>
#include <memory>

namespace jetdyno {

/// What an output can be judged against. For a disparity, the sample scene is a stereo pair.
enum class TruthKind { None, Disparity, Homography };

/// What a workload makes of a pixel's channels.
enum class ColourUse { EveryChannel, WithoutAlpha, Gray };

/// A workload's declaration. Controls, flags and self-tests are all built from it.
struct Workload {
    std::string name;
    std::string summary;
    int minInputs = 1;
    int maxInputs = 1;
    /// What the sample scene gives it unless the user says otherwise.
    int sceneFrames = 1;
    PixelType scenePixel;
    ColourUse colourUse = ColourUse::EveryChannel;
    /// Set if it takes no images, but works on arrays that its complete parameters decide.
    std::function<SceneSpec(const Parameters&)> ownScene;
    std::vector<Parameter> parameters;
    /// The compile-time parameters of its tuned kernel. Users set them as they do the others.
    std::vector<Parameter> tunables;
    /// The first is the default. The CPU has only these two.
    std::vector<std::string> variants{tunedVariant, naiveVariant};
    Dim2 defaultBlock;
    /// For complete parameters: why it cannot be split into bands of rows, or nothing if it can.
    std::function<std::string(const Parameters&)> whyNotStreamed = [](const Parameters&) { return ""; };
    /// For complete parameters: other values that leave the CPU less to read, and give the same answer.
    std::function<std::vector<Parameters>(const Parameters&)> lighterReads;
    /// What the self-test tries: the first with every pixel type and every tunable, and the others with fewer.
    std::vector<Parameters> selfTestSettings{{}};
    /// The largest image that it tries.
    Dim2 selfTestSize{541, 67};
    /// Its jobs have stages, and its tunables are their blocks, which every variant takes.
    bool isPipeline = false;
    TruthKind truth = TruthKind::None;
    /// Empty where the output is just pixels.
    std::function<Result(const ImageSet& inputs, const Parameters& parameters, const ImageView& output)> interpret;
    /// A user's kernel, which runs only on a GPU.
    bool isOwn = false;
    /// The text of one of a built-in workload's .cu files, with its headers written into it.
    std::function<std::string(const std::string& file)> deviceText;

    /// Gets complete, valid parameters and a count within bounds. Throws InputError for a format it cannot take.
    std::function<std::unique_ptr<Job>(const ImageFormat& format, int count, const Parameters& parameters)> makeJob;

    /// Among its parameters and its tunables. Throws InputError.
    const Parameter& findParameter(std::string_view wanted) const;
    /// `given` without tunables, with defaults added and spelling normalised. Throws InputError for an unknown name or
    /// value.
    Parameters completeParameters(const Parameters& given) const;
    /// Just those tunables of `given` that differ from their defaults.
    Parameters tuningIn(const Parameters& given) const;

    /// Its own scene for these parameters, if it has one. Throws InputError.
    std::optional<SceneSpec> sceneFor(const Parameters& given) const;
    /// `scene` with what it leaves open filled in.
    SceneSpec completeScene(SceneSpec scene) const;

    /// "one image", or "2 to 256 images".
    std::string describeInputs() const;
    /// What it does to such pixels before its own work; empty if nothing.
    std::string describeConversion(PixelType pixel) const;
    void requireInputCount(int count) const;
    /// Throws InputError if the images come with a truth that it cannot use.
    void requireUsableTruth(const ImageSet& inputs) const;
    bool takesTunables(const std::string& variant) const { return hasTunables(variant) || isPipeline || isOwn; }

    /// Throws InputError when the inputs or parameters do not suit.
    std::unique_ptr<Job> plan(const ImageFormat& format, int count, const Parameters& given) const;
};

using Catalogue = std::vector<Workload>;

/// Throws InputError for an unknown name.
const Workload& findWorkload(const Catalogue& catalogue, std::string_view name);
/// The user's kernel if `own` is set, which must then be loaded.
const Workload& findWorkload(const Catalogue& catalogue, std::string_view name, const OwnKernel& own);

/// For a Selection or a Config.
template <class Choice>
const Workload& workloadOf(const Choice& choice, const Catalogue& catalogue)
{
    return findWorkload(catalogue, choice.workload, choice.own);
}

} // namespace jetdyno
