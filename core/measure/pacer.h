#pragma once

#include <cstdint>
#include <optional>

namespace jetdyno {

/// What happened to every measured frame of an unbroken run, whether or not it was stored as a sample.
struct FrameCount {
    /// Unset where frames followed each other without a pause.
    std::optional<double> fps;
    double spanMs = 0;
    std::int64_t processed = 0;
    /// Finished after the next had arrived.
    std::int64_t late = 0;
    /// Replaced by a newer one before their turn came.
    std::int64_t dropped = 0;
    double slowestFrameMs = 0;
    /// The longest from when a frame could have started until it did, which is the scheduler's doing.
    double longestWakeUpMs = 0;

    std::int64_t missedDeadlines() const { return late + dropped; }
};

/// Plays a camera that delivers frames at a fixed rate and keeps only the newest. It reads no clock itself.
class Pacer {
public:
    Pacer(std::optional<double> fps, double startMs) : m_startMs(startMs), m_countedFromMs(startMs)
    {
        m_count.fps = fps;
    }

    /// When the frame to process next arrives, or did.
    double takeNextFrame(double nowMs);
    void frameEnded(double nowMs, double frameMs);

    /// Forgets the frames so far, and keeps the beat.
    void startCounting(double nowMs);
    const FrameCount& count() const { return m_count; }

private:
    double arrivalOf(std::int64_t frame) const;

    double m_startMs;
    double m_countedFromMs;
    double m_lastEndMs = 0;
    std::int64_t m_frame = 0;
    std::int64_t m_skipped = 0;
    FrameCount m_count;
};

} // namespace jetdyno
