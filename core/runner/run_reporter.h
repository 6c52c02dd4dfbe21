#pragma once

#include "core/runner/runner_server.h"

namespace jetdyno {

/// Tells the other side of a link what happens in a run. In a quiet run it sends nothing within a burst, and waits
/// after each until everything has arrived, so that ssh does not encrypt beside a measurement.
class RunReporter : public RunObserver {
public:
    /// With `isIsolated`, a trial that breaks the GPU's context ends the process.
    RunReporter(Channel& channel, RequestListener& listener, ImageSender& images, bool isQuiet, bool isIsolated)
        : m_channel(channel), m_requests(listener), m_images(images), m_isQuiet(isQuiet), m_isIsolated(isIsolated)
    {
    }

    bool stopRequested() override { return m_requests.stopRequested(); }
    bool isAbandoned() override { return m_requests.isAbandoned(); }
    void progressed(const std::string& activity, double share) override;
    void warned(const std::string& message) override { send({{"type", "warning"}, {"text", message}}); }
    void programPrinted(const std::string& text) override
    {
        send({{"type", "printed"}, {"text", widenedToUtf8(text)}});
    }
    void trialStarted(const Trial& trial) override { send({{"type", "started"}, {"trial", trial}}); }
    void burstBegan(const Trial& trial) override { send({{"type", "turn"}, {"rival", trial.indexInRun}}); }
    void sampleTaken(const Trial& trial, const Sample& sample) override;
    void sensorsRead(const Trial& trial, const Reading& reading) override;
    void outputChecked(const Trial& trial, const CheckedOutput& output) override;

    void trialFinished(const Trial& trial) override;
    void paused() override;

private:
    /// After the samples and readings that came before it. A link that has gone stops the run soon enough, so this
    /// lets that pass.
    void send(Json head, const CheckedOutput& output = {});

    Channel& m_channel;
    RequestListener& m_requests;
    ImageSender& m_images;
    bool m_isQuiet;
    bool m_isIsolated;

    int m_indexInRun = 0;
    std::vector<Sample> m_samples;
    std::vector<Reading> m_readings;
    Stopwatch m_sinceSending;
};

} // namespace jetdyno
