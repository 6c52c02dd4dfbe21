#pragma once

#include "core/board/machine.h"
#include "core/measure/trial.h"
#include "core/own/kernel_build.h"

#include <map>

namespace jetdyno {

/// The latest output of each processor for one job, as copies that no kernel touches.
struct Outputs {
    struct Side {
        SharedImage image;
        Config config;
        std::optional<Result> result = {};
    };
    static constexpr int differenceTile = 8;

    std::map<Processor, Side> sides;
    /// Set when there are two images; the map only if they differ.
    std::optional<Difference> difference;
    SharedImage differenceMap;
    /// A user's kernel has no CPU side. In its place is what its output was held against, if anything.
    bool isOwn = false;
    SharedImage heldAgainst = {};
    std::string heldAgainstName = {};

    /// What the GPU's output is compared with; it may be null.
    SharedImage other() const
    {
        return isOwn || sides.count(Processor::Cpu) == 0 ? heldAgainst : sides.at(Processor::Cpu).image;
    }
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
    /// Of the request with that number.
    std::optional<KernelBuild> build;
    int buildNumber = 0;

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

} // namespace jetdyno
