#pragma once

#include "app/run_options.h"
#include "core/measure/trial.h"

namespace jetdyno {

/// Throws InputError, now rather than after the measuring, if a table cannot be written, or if any of the files
/// would replace another of them or an input.
void requireSafeToWrite(const RunFiles& files, const std::vector<std::string>& inputs);

/// Writes the tables, the images and the project that were asked for. `lastOutput` is null if the last trial made none.
/// Tries them all, and then throws InputError if any failed.
void writeRunFiles(const RunFiles& files, const Machine& machine, const TrialList& trials,
                   const SharedImage& lastOutput, const SharedImage& heldAgainst = nullptr);

} // namespace jetdyno
