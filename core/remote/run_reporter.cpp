#include "core/remote/run_reporter.h"

namespace jetdyno {

void RunReporter::send(Json head, const SharedImage& image)
{
    m_sinceSending = {};
    try {
        if (!m_samples.empty() || !m_readings.empty()) {
            m_channel.send({{"type", "measured"},
                            {"rival", m_rival},
                            {"samples", samplesToJson(std::exchange(m_samples, {}))},
                            {"readings", readingsToJson(std::exchange(m_readings, {}))}});
        }
        // An output and what it is held against take turns, and both should stay.
        head["image"] = image ? Json(m_images.send(m_channel, {image}, 2).front()) : Json();
        m_channel.send(head);
    } catch (const ChannelError&) {
        // See the declaration.
    }
}

void RunReporter::progressed(const std::string& activity, double share)
{
    send({{"type", "progress"}, {"activity", activity}, {"share", share}});
}

void RunReporter::sampleTaken(const Trial& trial, const Sample& sample)
{
    m_rival = trial.rival;
    m_samples.push_back(sample);
    constexpr double liveIntervalMs = 100;
    if (!m_isQuiet && m_sinceSending.elapsedMs() >= liveIntervalMs)
        send({{"type", "alive"}});
}

void RunReporter::sensorsRead(const Trial& trial, const Reading& reading)
{
    m_rival = trial.rival;
    m_readings.push_back(reading);
}

void RunReporter::outputChecked(const Trial& trial, const SharedImage& output)
{
    send({{"type", "output"}, {"rival", trial.rival}}, output);
}

void RunReporter::outputCompared(const Trial& trial, const SharedImage& other, const std::string& name)
{
    send({{"type", "compared"}, {"rival", trial.rival}, {"name", name}}, other);
}

void RunReporter::trialFinished(const Trial& trial)
{
    send({{"type", "finished"}, {"trial", trial}});
    if (m_isIsolated && trial.failure && (trial.failure->id == illegalAddress || trial.failure->id == kernelFault))
        m_inbox.endProcess(std::nullopt);
}

void RunReporter::paused()
{
    send({{"type", "paused"}});
    m_inbox.awaitGoOn();
}

} // namespace jetdyno
