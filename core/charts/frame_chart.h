#pragma once

#include "core/charts/chart.h"
#include "core/recording/profile.h"

namespace jetdyno {

/// How long a recorded program's frames take.
Chart frameHistogram(const Profile& profile);

} // namespace jetdyno
