#pragma once

#include "app/cli/output.h"
#include "core/measure/runner.h"

namespace jetdyno::cli {

/// From now on the first Ctrl+C ends the run with what it has, and a second ends the program.
void stopOnInterrupt();
bool wasInterrupted();

/// Shows a run's progress in the terminal, and saves each trial as it finishes.
class RunWatcher : public RunObserver {
public:
    /// With no path, nothing is saved.
    RunWatcher(Machine machine, std::string sessionPath)
        : m_machine(std::move(machine)), m_sessionPath(std::move(sessionPath))
    {
    }

    bool stopRequested() override { return wasInterrupted(); }
    void progressed(const std::string& activity, double share) override { m_progress.show(activity, share); }
    void trialStarted(const Trial& trial) override;
    void outputChecked(const Trial& trial, const SharedImage& output) override;
    void outputCompared(const Trial& trial, const SharedImage& other, const std::string& name) override;
    void trialFinished(const Trial& trial) override;

    void saveTo(const std::string& sessionPath) { m_sessionPath = sessionPath; }
    const ProgressBar& progress() const { return m_progress; }
    /// Of the trial that started last; null if it made none.
    const SharedImage& lastOutput() const { return m_lastOutput; }
    const SharedImage& heldAgainst() const { return m_heldAgainst; }
    /// Throws InputError if a trial could not be saved. That waits until here, since it is still worth printing.
    void requireAllSaved() const;

private:
    ProgressBar m_progress;
    Machine m_machine;
    std::string m_sessionPath;
    int m_lastRival = 0;
    SharedImage m_lastOutput;
    SharedImage m_heldAgainst;
    std::string m_sessionError;
};

} // namespace jetdyno::cli
