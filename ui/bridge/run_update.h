#pragma once

#include "core/board/machine.h"
#include "core/measure/trial.h"

#include <map>

namespace jetdyno {

/// The latest output of each processor for one job, as copies that no kernel touches.
struct Outputs {
    struct Side {
        SharedImage image;
        Config config;
    };
    static constexpr int differenceTile = 8;

    std::map<Processor, Side> sides;
    /// Set when there are two sides; the map only if they differ.
    std::optional<Difference> difference;
    SharedImage differenceMap;
};

struct BoardPower {
    PowerModes modes;
    PowerState state;
    /// What the board is being kept in for us.
    PowerProfile held;
    /// As describeLeftover() says it.
    std::string leftover;
    /// The profile that was asked for needs a reboot.
    bool needsReboot = false;
};

struct TuningEnd {
    bool wasStopped = false;
    std::set<int> awaitedModes;
};

/// What the worker has to tell since the window last listened. The parts happened in the order of the members.
struct RunUpdate {
    /// These two come together, when a device has been opened or the board switched.
    std::optional<Machine> machine;
    BoardPower board;
    /// By kernelKey().
    std::map<std::string, KernelResources> resources;
    std::string activity;
    double progress = 0;
    std::vector<Trial> started;
    /// By rival.
    std::map<int, std::vector<Sample>> samples;
    std::map<int, std::vector<Reading>> readings;
    std::optional<Outputs> outputs;
    std::vector<Trial> finished;
    std::optional<TuningEnd> tuningEnd;
    std::string problem;
    /// A finished trial did not reach the session's file.
    bool saveFailed = false;
    /// The run is over, and its trials that did not finish never will.
    bool ended = false;
};

/// The same for all configs that share a compiled kernel.
inline std::string kernelKey(const Config& config, const InputRecord& inputs)
{
    return describeWorkload(config) + " " + config.variant + " " + describeParameters(config.tuning) + " " +
           toText(inputs.format.pixel) + " " + std::to_string(inputs.count);
}

} // namespace jetdyno
