#pragma once

#include "driver_functions.h"

namespace jetdyno::recorder {

/// Makes one of the program's calls into the driver, and logs it. Nothing else happens before cuInit, nor in a process
/// that jetdyno has not started.
Status intercept(const Entry& entry, const Words& arguments);

} // namespace jetdyno::recorder
