#pragma once

#include "core/commands/command.h"

namespace jetdyno {

/// Tries a user's kernel on these inputs before anything is timed, and gives the version to measure: with the block
/// that its launcher has at this size, with another reading if a guess fails, or with the failure that all its trials
/// get. Any other source comes back as it is. Throws InputError and Cancelled.
SourceVersion settleSource(const CommandContext& context, const Selection& selection, const ImageSet& inputs);

} // namespace jetdyno
