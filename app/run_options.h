#pragma once

#include "core/image/image_set.h"
#include "core/measure/sampling.h"
#include "core/workload/selection.h"

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace jetdyno {

/// The files that a run is asked to leave behind; an empty name asks for none.
struct RunFiles {
    std::string output;
    std::string trialsCsv;
    std::string samplesCsv;
    std::string session;
};

/// The options that `jetdyno-cli run` and the window share.
struct RunOptions {
    ImageSource images;
    Selection selection;
    Sampling sampling;
    std::optional<int> gpuIndex;
    RunFiles files;
};

/// Parsing then fills in `options`, and throws InputError for a value that makes no sense.
void addRunOptions(CLI::App& command, RunOptions& options);
void addProfileOptions(CLI::App& command, PowerProfile& profile);
/// All but the session.
void addFileOptions(CLI::App& command, RunFiles& files);
void addGpuOption(CLI::App& command, std::optional<int>& gpuIndex);

/// Throws InputError if both files and a scene are named.
void requireOneImageSource(const ImageSource& images);

} // namespace jetdyno
