#pragma once

#include "core/measure/turn.h"

namespace jetdyno {

/// Builds one trial, a burst at a time.
class Contestant {
public:
    Contestant(const Race& race, Trial trial, Backend& backend);

    /// Compiles, and fails the trial at once if its launch is illegal or leaves work undone.
    void prepare(const Machine& machine);

    /// Poisons the output, warms up, measures, checks the output, and finishes the trial if it is time to.
    void takeTurn();

    /// Ends the trial with the samples that it has.
    void stop();

    bool isFinished() const { return m_trial.stopReason != StopReason::Running; }
    double progress() const;
    Backend& backend() const { return m_backend; }
    Trial& trial() { return m_trial; }

private:
    void sampleAndCheck(Executor& executor, Turn& turn);
    void poisonOutput(Executor& executor) const;
    void checkOutput(Executor& executor);
    void checkKernelPass(Executor& executor);
    template <class Step>
    void failOnException(Step step);
    void finish(StopReason reason);
    void addFindings();

    const Race& m_race;
    Trial m_trial;
    Backend& m_backend;
    int m_burst = 0;
    /// Its last burst went unchecked, so it may report no times.
    bool m_isAbandoned = false;
    Tally m_tally;
    double m_waitedMs = 0;
};

} // namespace jetdyno
