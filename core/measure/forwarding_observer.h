#pragma once

#include "core/measure/runner.h"

namespace jetdyno {

/// Passes everything on, for an observer that changes only some of it.
class ForwardingObserver : public RunObserver {
public:
    explicit ForwardingObserver(RunObserver& observer) : m_observer(observer) {}

    bool stopRequested() override { return m_observer.stopRequested(); }
    bool isAbandoned() override { return m_observer.isAbandoned(); }
    void progressed(const std::string& activity, double share) override { m_observer.progressed(activity, share); }
    void warned(const std::string& message) override { m_observer.warned(message); }
    void programPrinted(const std::string& text) override { m_observer.programPrinted(text); }
    void runStarting(const RunRequest& request) override { m_observer.runStarting(request); }
    void trialStarted(const Trial& trial) override { m_observer.trialStarted(trial); }
    void burstBegan(const Trial& trial) override { m_observer.burstBegan(trial); }
    void sampleTaken(const Trial& trial, const Sample& sample) override { m_observer.sampleTaken(trial, sample); }
    void sensorsRead(const Trial& trial, const Reading& reading) override { m_observer.sensorsRead(trial, reading); }
    void outputChecked(const Trial& trial, const CheckedOutput& output) override
    {
        m_observer.outputChecked(trial, output);
    }

    void trialFinished(const Trial& trial) override { m_observer.trialFinished(trial); }
    void paused() override { m_observer.paused(); }

protected:
    RunObserver& next() const { return m_observer; }

private:
    RunObserver& m_observer;
};

} // namespace jetdyno
