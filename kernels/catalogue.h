#pragma once

#include "core/workload/workload.h"

namespace jetdyno {

const Catalogue& builtInWorkloads();

} // namespace jetdyno
