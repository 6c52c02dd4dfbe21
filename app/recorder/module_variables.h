#pragma once

#include "driver_functions.h"

#include <string>
#include <vector>

namespace jetdyno::recorder {

/// The names of the `__device__` variables in the code that a call has loaded, which the driver does not list. It reads
/// cubins, PTX, and the cubins in a fat binary that is not compressed.
std::vector<std::string> variablesLoadedBy(const DriverFunction& function, const Words& arguments);

} // namespace jetdyno::recorder
