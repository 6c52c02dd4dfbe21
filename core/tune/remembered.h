#pragma once

#include "core/board/machine.h"
#include "core/tune/podium.h"

/// The winners of past tunings, by device, work and image format, in the user's data folder.
namespace jetdyno {

struct Remembered {
    /// The winner, and then the best of the other processor.
    std::vector<Config> configs;
    Objective objective = Objective::Total;
    double cost = 0;
};

/// A failure to write is not worth failing a tuning for, so it returns a message instead; empty if all went well.
std::string rememberWinners(const std::vector<Podium>& podiums, const Machine& machine);

/// `work` is any config of the workload with its parameters.
std::optional<Remembered> recallWinner(const Config& work, const InputRecord& inputs, const Machine& machine);

} // namespace jetdyno
