#pragma once

#include "core/measure/backend.h"

namespace jetdyno {

/// Records programs on this machine, and replays their launches within them.
std::unique_ptr<ProgramBackend> makeProgramBackend();

} // namespace jetdyno
