#pragma once

#include <string>
#include <vector>

namespace jetdyno::bench {

struct TimedWork {
    std::string name;
    double ms = 0;
    int launches = 1;
};

/// Runs `command` under Nsight Compute, and prints its durations beside ours. The command must time the same works in
/// the same order, each equally often, and launch nothing else.
void compareWithNcu(const std::vector<TimedWork>& works, double emptyLaunchMs, std::vector<std::string> command);

} // namespace jetdyno::bench
