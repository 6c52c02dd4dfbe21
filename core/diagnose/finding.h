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
constexpr const char* wrongOutput = "wrong-output";
constexpr const char* unstableOutput = "unstable-output";
constexpr const char* outOfBounds = "out-of-bounds";
constexpr const char* gridUndersized = "grid-undersized";
constexpr const char* stoppedEarly = "stopped";
constexpr const char* sanitizerError = "sanitizer";
constexpr const char* compileError = "compile-error";
/// After either of these two, CUDA stays broken until the process ends.
constexpr const char* illegalAddress = "illegal-address";
constexpr const char* kernelFault = "kernel-fault";

} // namespace jetdyno
