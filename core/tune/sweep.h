#pragma once

#include "core/measure/objective.h"
#include "core/workload/selection.h"

namespace jetdyno {

/// The names of the axes, which are also those of their options. A workload's parameter is "set:" and its name.
namespace axis {
constexpr const char* block = "block";
constexpr const char* blockX = "block-x";
constexpr const char* blockY = "block-y";
constexpr const char* grid = "grid";
constexpr const char* memory = "memory";
constexpr const char* variant = "variant";
constexpr const char* streams = "streams";
constexpr const char* threads = "threads";
/// Its items lie between slashes, since a list of cores has commas of its own.
constexpr const char* cores = "cores";
constexpr const char* image = "synthetic";
constexpr const char* power = "power";
constexpr const char* clocks = "clocks";
constexpr const char* parameterPrefix = "set:";
} // namespace axis

using Axes = std::map<std::string, std::string>;

/// How much searching is allowed. With nothing set, usualEvaluations for each image size and power profile.
struct Budget {
    static constexpr int usualEvaluations = 80;

    std::optional<int> evaluations;
    std::optional<double> durationMs;
    bool isUnlimited = false;
};

/// "200", "30s", "5m" or "all"; an empty text is the usual. Throws InputError.
Budget parseBudget(const std::string& text);

/// Every `count`th point, starting with the one at `index`.
struct Shard {
    int index = 0;
    int count = 1;
};

/// "I/N". I is taken modulo N, so that counting from 0 and from 1 both cover everything. Throws InputError.
Shard parseShard(const std::string& text);
std::string toText(const Shard& shard);

/// What to vary around a selection, and how to search it.
struct Sweep {
    /// As typed; see value_lists.h. What is not here stays as in the selection.
    Axes axes;
    Objective objective = Objective::Total;
    Budget budget;
    std::uint64_t seed = 1;
    Shard shard;
};

/// Whether the user has asked for more than one value of anything but the processor.
bool namesSeveralValues(const Axes& axes, const Selection& selection);

/// The axes that are worth sweeping for this job on this machine. Each holds the selection's own value.
Axes usualAxes(const Selection& selection, const Workload& workload, const Job& job, const Machine& machine);

} // namespace jetdyno
