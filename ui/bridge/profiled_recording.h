#pragma once

#include "core/charts/call_timeline.h"
#include "core/recording/profile.h"

namespace jetdyno {

/// A recording with all that takes a pass over its calls. It is made once, off the window's thread.
struct ProfiledRecording {
    explicit ProfiledRecording(SharedRecording recorded)
        : recording(std::move(recorded)), profile(profileOf(*recording)), timeline(timelineOf(*recording))
    {
    }

    SharedRecording recording;
    Profile profile;
    CallTimeline timeline;
};

using SharedProfile = std::shared_ptr<const ProfiledRecording>;

/// Drops the start of what a program has printed, once that is more than anyone would read.
inline void keepEndOfOutput(std::string& output)
{
    constexpr std::size_t mostBytes = 64'000;
    if (output.size() > mostBytes)
        output.replace(0, output.size() - mostBytes, "…");
}

} // namespace jetdyno
