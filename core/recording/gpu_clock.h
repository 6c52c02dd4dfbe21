#pragma once

#include "core/trial/recording.h"

namespace jetdyno {

/// A call whose work was timed by two events, with the first one's time still on the GPU's own clock.
struct EventTimes {
    /// Among the calls.
    std::size_t index = 0;
    /// When the recorder began to record the first event.
    std::int64_t askedNs = 0;
    /// The work starts only once the call has handed it over, as a kernel's does. A copy may begin within its call.
    bool startsAfterCall = false;
};

/// Moves the GPU's times of these calls, which are in order and of one GPU clock, onto the CPU's clock. It also takes
/// out of a kernel's time what its first event spent waiting for the launch.
void alignGpuTimes(std::vector<RecordedCall>& calls, const std::vector<EventTimes>& timed);

} // namespace jetdyno
