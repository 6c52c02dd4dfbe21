#pragma once

#include "core/session/session.h"

namespace jetdyno {

/// The trials of sessions from like machines, each once, with the name of the machine that measured it. Tunings of
/// one workload for one objective become one tuning. Throws InputError if the machines are not alike.
Session mergeSessions(const std::vector<std::string>& paths);

} // namespace jetdyno
