#pragma once

#include "driver_functions.h"
#include "log_writer.h"

#include <atomic>
#include <deque>
#include <map>
#include <vector>

namespace jetdyno::recorder {

/// Times the GPU's work with a pair of events around each call, and never waits for one. Its caller holds a lock.
class GpuTimer {
public:
    struct Pair {
        Word context = 0;
        Word start = 0;
        Word end = 0;
        std::uint64_t generation = 0;
    };

    explicit GpuTimer(LogWriter& log) : m_log(log) {}

    /// In the thread's current context. Its events are 0 if there are none to be had.
    Pair take();
    /// With `isRecorded`, their time goes to that call once the GPU has passed them.
    void giveBack(const Pair& pair, bool isRecorded, std::uint64_t call);

    /// Logs the times that are ready.
    void collect();
    std::size_t pending() const { return m_pending; }
    /// Collects, and then gives up every event, since a context may be about to end.
    void release();
    /// Never touches its events again, which may have gone with their context. This one needs no lock.
    void abandon() { m_isAbandoned = true; }

private:
    struct Timed {
        Word start;
        Word end;
        std::uint64_t call;
    };
    struct Context {
        std::uint8_t clock = 0;
        std::vector<Word> spare;
        std::deque<Timed> timed;
        /// The event that the others are counted from, and its own time.
        Word reference = 0;
        std::int64_t referenceNs = 0;
    };

    bool collectOldest(Context& context);
    void forget();

    LogWriter& m_log;
    std::map<Word, Context> m_contexts;
    std::size_t m_pending = 0;
    std::uint64_t m_generation = 0;
    unsigned m_clocks = 0;
    std::atomic<bool> m_isAbandoned = false;
};

} // namespace jetdyno::recorder
