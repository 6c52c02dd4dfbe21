#pragma once

#include "app/image_options.h"
#include "app/kernel_options.h"
#include "core/measure/sampling.h"
#include "core/publish/publishing.h"
#include "core/tune/sweep.h"

namespace jetdyno {

/// The files that a run is asked to leave behind; an empty name asks for none.
struct RunFiles {
    std::string output;
    std::string trialsCsv = {};
    std::string samplesCsv = {};
    std::string t4 = {};
    std::string benchmarkJson = {};
    std::string session = {};
    std::string project = {};
    std::string difference = {};
    std::string report = {};
    std::set<Private> included = {};

    /// Those that were asked for, but for the session, each with its option.
    std::vector<std::pair<std::string, std::string>> exports() const;
};

/// The options that `jetdyno-cli run` and the window share.
struct RunOptions {
    ImageSource images;
    Selection selection;
    Sampling sampling;
    std::optional<int> gpuIndex;
    RunFiles files;
    KernelOptions kernel;
    /// The ssh target of a remote board.
    std::string host;
    /// As typed, until settlePowerMode() has asked the board what it means.
    std::optional<std::string> powerMode;
};

/// Those of `jetdyno-cli tune`. What can be swept goes into the sweep's axes, and not into the selection.
struct TuneOptions {
    RunOptions run;
    Sweep sweep;
    std::string replay;
};

/// Parsing then fills in `options`, and throws InputError for a value that makes no sense.
void addRunOptions(CLI::App& command, RunOptions& options);
void addTuneOptions(CLI::App& command, TuneOptions& options);
void addProfileOptions(CLI::App& command, RunOptions& options);
void addHostOption(CLI::App& command, std::string& host);
/// Those that pick a built-in kernel, and the scene.
void addWorkOptions(CLI::App& command, RunOptions& options);
/// The tables, which can also be made from a session.
void addExportOptions(CLI::App& command, RunFiles& files);
/// Returns the option for the file, which has these names.
CLI::Option* addReportOptions(CLI::App& command, const std::string& names, RunFiles& files);
void addCaseOptions(CLI::App& command, RunOptions& options);
/// The tables and the output image.
void addFileOptions(CLI::App& command, RunFiles& files);
void addGpuOption(CLI::App& command, std::optional<int>& gpuIndex);

/// Puts the mode that was named into the selection. Throws InputError.
void settlePowerMode(RunOptions& options);

} // namespace jetdyno
