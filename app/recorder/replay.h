#pragma once

#include "allocations.h"
#include "launch_call.h"

#include <atomic>

namespace jetdyno::recorder {

/// A launch that the program is about to make, while none of its threads can call the driver.
struct HeldLaunch {
    const LaunchCall& call;
    /// As the legacy forms of the driver's functions take it.
    Word stream;
    const Kernel& kernel;
    const Allocations& allocations;
    /// Names among which are those of the program's `__device__` variables.
    const std::vector<std::string>& variables;
    /// How many of its threads have used CUDA.
    int threads;
};

/// The recorder's end of a replay.
class Replay {
public:
    explicit Replay(std::string folder) : m_folder(std::move(folder)) {}

    bool isOver() const { return m_isOver; }
    /// Answers jetdyno's questions about the launch until it has no more. The program's memory is then as it was.
    void serve(const HeldLaunch& launch);

private:
    std::string m_folder;
    int m_socket = -1;
    std::atomic<bool> m_isOver = false;
};

} // namespace jetdyno::recorder
