#pragma once

#include "core/board/power_profile.h"
#include "core/workload/geometry.h"
#include "core/workload/memory_mode.h"

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace jetdyno {

enum class Processor { Cpu, Gpu };

template <>
struct Names<Processor> {
    static constexpr const char* kind = "processor";
    static constexpr std::array all{"cpu", "gpu"};
};

/// "CPU" or "GPU".
std::string titleOf(Processor processor);

using Parameters = std::map<std::string, std::string>;

/// Of a trial that another tuner measured. All that is known of its config is then in `tuning`.
constexpr const char* recordedVariant = "recorded";

/// Of a workload that makes its own arrays: the parameter that is to it what their size is to images.
constexpr const char* lengthParameter = "n";

/// Which of a workload's kernels to compile.
struct KernelChoice {
    std::string variant;
    /// Compile-time parameters, which change the speed and never the result. What is left out has its default.
    Parameters tuning = {};
    /// A user's kernel may have defines that are tied to it.
    Dim2 block = {};
};

struct UserKernel;

/// Which version of a user's kernel is meant; empty for a built-in workload.
struct OwnKernel {
    std::string path;
    std::string revision;
    /// Null in what was read from a file, until attachKernel() has found it.
    std::shared_ptr<const UserKernel> loaded = {};

    bool isSet() const { return !revision.empty(); }
};

constexpr int maxThreads = 1024;
constexpr int maxStreams = 16;

/// Everything that decides what a trial runs. Fields that do not apply keep their defaults, so that equal
/// configurations compare equal.
struct Config {
    std::string workload;
    Parameters parameters;
    OwnKernel own;
    Processor processor = Processor::Cpu;
    std::string variant;
    /// Each frame allocates its working buffers again, as a first program often does.
    bool allocatePerFrame = false;
    /// What was asked for. A trial's conditions say what the board was in.
    PowerProfile power;

    // CPU
    int threads = 0;
    /// Empty leaves the threads to the scheduler.
    CoreSet cores;

    // GPU
    Dim2 block;
    std::optional<Dim2> grid;
    MemoryMode memory = MemoryMode::Pinned;
    /// For `streamed`.
    int streams = 0;
    /// For `unified`: tell the driver before the data changes hands.
    bool hints = false;
    /// The compile-time parameters that differ from their defaults.
    Parameters tuning;
    /// The others. They follow from the workload, and are kept so that a trial can be placed without it.
    Parameters tuningDefaults;

    KernelChoice kernelChoice() const { return {variant, tuning, block}; }
    bool isRecorded() const { return variant == recordedVariant; }

    bool operator==(const Config& other) const;
};

/// "formula=luma".
std::string describeParameters(const Parameters& parameters);

/// "mean", or "intensity formula=luma".
std::string describeWorkload(const Config& config);

/// "×4" for the streams, "with hints", or nothing.
std::string describeMemoryOptions(const Config& config);

/// As `--cores` takes them: "all" or "0,3-5".
std::string coresText(const Config& config);

/// "4 threads on 0,3-5".
std::string describeThreads(const Config& config);

/// What follows the processor and variant: "16 threads", or "pinned, 32x8".
std::string describeSetup(const Config& config);

/// "GPU tuned, pinned, 32x8".
std::string describe(const Config& config);

} // namespace jetdyno
