#pragma once

#include "core/board/machine.h"
#include "core/measure/trial.h"

namespace jetdyno::cli {

/// Each names the processor and variant that it is about. Rivals that differ only in memory mode share theirs.
std::vector<Finding> distinctFindings(const TrialList& trials);

/// The verdict, a table of the trials, and their findings.
void printRunAsText(const Machine& machine, const std::vector<Trial>& trials);
void printRunAsJson(const Machine& machine, const std::vector<Trial>& trials);

} // namespace jetdyno::cli
