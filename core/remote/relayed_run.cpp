#include "core/remote/relayed_run.h"

namespace jetdyno {

RelayedRun::RelayedRun(const RunRequest& request, RunObserver& observer, const SensorSource& sensors)
    : m_request(request), m_observer(observer), m_sensors(sensors)
{
    if (request.configs.empty())
        throw InputError("there is nothing to run");
}

std::vector<std::size_t> RelayedRun::unfinished() const
{
    std::vector<std::size_t> rivals;
    for (std::size_t rival = 0; rival < m_request.configs.size(); ++rival) {
        if (rival >= m_trials.size() || m_trials[rival].stopReason == StopReason::Running)
            rivals.push_back(rival);
    }
    return rivals;
}

void RelayedRun::carryOn(RunnerLink& link)
{
    m_rivals = unfinished();
    m_running.reset();
    m_stopsSent = 0;
    RunRequest rest{m_request.inputs, {}, m_request.sampling};
    for (const std::size_t rival : m_rivals) {
        rest.configs.push_back(m_request.configs[rival]);
        if (!m_request.marks.empty())
            rest.marks.push_back(m_request.marks.at(rival));
    }
    const bool relaysSensors = m_sensors && rest.sampling.sensors != SensorUse::Off;
    link.call({{{"type", "run"}, {"request", rest}, {"sensors", relaysSensors ? Json(m_sensors()) : Json()}}},
              rest.configs.front().own, &rest.inputs,
              {[&](const Message& event) { take(event, link); }, [&] { tick(link); }});
    if (!isOver())
        throw std::runtime_error("the runner left trials unfinished");
}

void RelayedRun::tick(RunnerLink& link)
{
    const int stops = m_observer.isAbandoned() ? 2 : m_observer.stopRequested() ? 1 : 0;
    if (stops > m_stopsSent)
        link.tell({{"type", (m_stopsSent = stops) == 2 ? "abandon" : "stop"}});
    // Only this process can ask the helper.
    if (m_sensors && m_request.sampling.sensors != SensorUse::Off &&
        m_sinceSensors.elapsedMs() >= 0.8 * m_request.sampling.sensorPeriodMs()) {
        m_sinceSensors = {};
        link.tell({{"type", "sensors"}, {"report", m_sensors()}});
    }
}

Trial RelayedRun::adopt(const Json& json)
{
    auto trial = json.get<Trial>();
    const std::size_t rival = m_rivals.at(static_cast<std::size_t>(trial.rival));
    trial.rival = static_cast<int>(rival);
    trial.config = m_request.configs[rival];
    // JSON cannot hold every path.
    trial.inputs.source = m_request.inputs.source;
    if (!m_trials.empty())
        trial.conditions.runStartedAt = m_trials.front().conditions.runStartedAt;
    return trial;
}

void RelayedRun::take(const Message& event, RunnerLink& link)
{
    const Json& head = event.head;
    const Json& type = head.at("type");
    const auto subject = [&]() -> Trial& { return m_trials.at(m_rivals.at(head.at("rival").get<std::size_t>())); };
    const auto image = [&] { return head.at("image").is_null() ? nullptr : link.image(head.at("image").get<int>()); };
    if (type == "progress") {
        m_observer.progressed(head.at("activity").get<std::string>(), head.at("share").get<double>());
    } else if (type == "started") {
        if (Trial trial = adopt(head.at("trial")); static_cast<std::size_t>(trial.rival) == m_trials.size())
            m_observer.trialStarted(m_trials.emplace_back(std::move(trial)));
    } else if (type == "turn") {
        m_running = subject().rival;
        m_observer.turnBegan(subject());
    } else if (type == "measured") {
        for (const Sample& sample : samplesFromJson(head.at("samples")))
            m_observer.sampleTaken(subject(), sample);
        for (const Reading& reading : readingsFromJson(head.at("readings")))
            m_observer.sensorsRead(subject(), reading);
    } else if (type == "output" && image()) {
        m_observer.outputChecked(subject(), image());
    } else if (type == "compared") {
        m_observer.outputCompared(subject(), image(), head.at("name").get<std::string>());
    } else if (type == "finished") {
        const Trial trial = adopt(head.at("trial"));
        m_running.reset();
        m_observer.trialFinished(m_trials.at(static_cast<std::size_t>(trial.rival)) = trial);
    } else if (type == "paused") {
        m_observer.paused();
        tick(link);
        link.tell({{"type", "go-on"}});
    }
}

void RelayedRun::fail(std::size_t rival, const Finding& cause)
{
    while (m_trials.size() <= rival) {
        Trial trial;
        trial.rival = static_cast<int>(m_trials.size());
        trial.config = m_request.configs[m_trials.size()];
        trial.inputs = m_request.inputs.record();
        if (!m_request.marks.empty())
            trial.tune = m_request.marks.at(m_trials.size());
        trial.conditions.runStartedAt = m_trials.empty() ? uniqueTimestamp() : m_trials.front().conditions.runStartedAt;
        m_observer.trialStarted(m_trials.emplace_back(std::move(trial)));
    }
    Trial& trial = m_trials[rival];
    trial.failure = cause;
    trial.findings.push_back(cause);
    trial.stopReason = StopReason::Failed;
    m_observer.trialFinished(trial);
}

void RelayedRun::failTheCulprit(const Finding& cause)
{
    // Outside a turn it was compiling, for the first trial that had not started.
    if (!isOver())
        fail(m_running.value_or(m_trials.size() < m_request.configs.size() ? m_trials.size() : unfinished().front()),
             cause);
}

void RelayedRun::failTheRest(const Finding& cause)
{
    for (const std::size_t rival : unfinished())
        fail(rival, cause);
}

} // namespace jetdyno
