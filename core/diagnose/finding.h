#pragma once

#include <string>

namespace jetdyno {

/// Something worth telling the user about a launch or a trial.
struct Finding {
    /// Stable, for scripts: "grid-oversized".
    std::string id;
    std::string message;
};

constexpr const char* noisyMachine = "noisy";
constexpr const char* throttledClocks = "throttled";
constexpr const char* noEnergy = "no-energy";

} // namespace jetdyno
