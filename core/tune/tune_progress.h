#pragma once

#include "core/measure/runner.h"
#include "core/support/clock.h"

namespace jetdyno {

/// Stands between a tuning's many short runs and its observer, to whom they should look like one piece of work.
class TuneProgress : public RunObserver {
public:
    explicit TuneProgress(RunObserver& observer) : m_observer(observer) {}

    void beginStage(std::size_t index, std::size_t count);
    /// The observer hears of it with the time that is left.
    void stageProgressed(const std::string& activity, double share);
    void beginRun(const RunRequest& request);

    bool stopRequested() override { return m_observer.stopRequested(); }
    bool isAbandoned() override { return m_observer.isAbandoned(); }
    void progressed(const std::string& activity, double share) override;
    void trialStarted(const Trial& trial) override { m_observer.trialStarted(trial); }
    void sampleTaken(const Trial& trial, const Sample& sample) override { m_observer.sampleTaken(trial, sample); }
    void sensorsRead(const Trial& trial, const Reading& reading) override { m_observer.sensorsRead(trial, reading); }
    void outputChecked(const Trial& trial, const SharedImage& output) override
    {
        m_observer.outputChecked(trial, output);
    }
    /// A trial that was cut short is measured afresh on resuming, so it is not kept.
    void trialFinished(const Trial& trial) override;
    /// A few times a second at the most, or drawing would take longer than the search.
    void paused() override;

private:
    void tell(double stageShare);

    RunObserver& m_observer;
    Stopwatch m_clock;
    double m_lastPauseMs = 0;
    std::size_t m_stage = 0;
    std::size_t m_stages = 1;
    std::string m_activity;
    double m_stageShare = 0;
    bool m_isInFinals = false;
    /// When measuring first began here, and how far the work was then. Compiling and resumed work say nothing of the
    /// pace.
    std::optional<std::pair<double, double>> m_paceFrom;
};

} // namespace jetdyno
