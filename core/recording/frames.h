#pragma once

#include "core/trial/recording.h"

namespace jetdyno {

/// The part of a recording that repeats. Its first round is start-up, and its last has no known end, so neither is
/// here.
struct Frames {
    /// Where each begins, and then where the last ends. Empty if nothing repeats.
    std::vector<std::int64_t> boundsNs;
    /// The same bounds, as indices of calls.
    std::vector<std::size_t> firstCalls;
    /// When the first frame after start-up began. That is the first bound, unless calls have been dropped since.
    std::int64_t startUpNs = 0;
    /// The thread that begins each frame.
    int thread = 0;

    std::size_t count() const { return boundsNs.empty() ? 0 : boundsNs.size() - 1; }
    std::vector<double> timesMs() const;
};

Frames findFrames(const Recording& recording);

} // namespace jetdyno
