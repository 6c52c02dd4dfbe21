#pragma once

#include "core/measure/runner.h"
#include "core/runner/runner_link.h"
#include "core/support/units.h"

namespace jetdyno {

/// Passes on a runner's progress, its warnings and what its program prints, and ignores its other events.
void relayNews(const Json& event, RunObserver& observer);

/// One run as the observer on this side of a link sees it, however many runners it takes.
class RelayedRun {
public:
    /// The arguments must outlive it. `sensors` may be empty.
    RelayedRun(const RunRequest& request, RunObserver& observer, const SensorSource& sensors);

    /// Has the runner measure the trials that are not finished, from their start. Throws as RunnerLink::call does.
    void carryOn(RunnerLink& link);
    /// The trial whose code was running when the runner ended.
    void failRunningTrial(const Finding& cause);
    void failTheRest(const Finding& cause);

    bool hasBegun() const { return !m_trials.empty(); }
    bool isOver() const { return unfinished().empty(); }
    std::vector<Trial> trials() { return std::move(m_trials); }

private:
    std::vector<std::size_t> unfinished() const;
    void take(const Message& event, RunnerLink& link);
    void tick(RunnerLink& link);
    /// Gives a trial of the runner's its place in the whole run.
    Trial adopt(const Json& json);
    void fail(std::size_t indexInRun, const Finding& cause);

    const RunRequest& m_request;
    RunObserver& m_observer;
    const SensorSource& m_sensors;
    /// The trials that have started, by config index.
    std::vector<Trial> m_trials;

    // The state of the current runner process.
    std::vector<std::size_t> m_configIndices;
    std::optional<std::size_t> m_running;
    int m_stopsSent = 0;
    Stopwatch m_sinceSensors;
};

} // namespace jetdyno
