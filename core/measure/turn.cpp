#include "core/measure/turn.h"

#include <algorithm>
#include <cmath>

namespace jetdyno {
namespace {

/// Beyond this an unbroken run stores frames at even intervals, and only counts the rest.
constexpr double mostStoredFrames = 10'000;
/// An unbroken run has no bursts, but its interval needs parts to compare, so it is cut into this many.
constexpr int fewestParts = 6;

double toMicroseconds(double milliseconds)
{
    return std::round(milliseconds * 1e3) / 1e3;
}

} // namespace

Turn::Turn(const Race& race, Trial& trial, Executor& executor, Tally& tally)
    : m_race(race), m_trial(trial), m_executor(executor),
      m_tally(tally), m_task{race.job.layout(),
                             race.referee.frameInputs(),
                             trial.config.allocatePerFrame,
                             race.request.sampling.flushL2,
                             [&race] { return race.observer.isAbandoned(); },
                             race.referee.updatedInPlace(),
                             race.job.outputReader()}
{
    // What was read in a rival's turn, or while buffers were allocated, is not about this trial.
    m_race.sensors.takeNew();
}

void Turn::takeFirstSample()
{
    Tally first;
    takeBurstSample(0, true, first);
}

void Turn::runBurst(int burst)
{
    const Sampling& sampling = m_race.request.sampling;
    for (Tally warmUp; sampling.warmUp && !isWarm(warmUp, sampling) && shouldGoOn();)
        takeBurstSample(burst, true, warmUp);
    for (Tally measured; !isBurstOver(sampling, measured, m_tally.samples, m_trial.samples) && shouldGoOn();)
        takeBurstSample(burst, false, measured);
    noteClockAndCores();
}

void Turn::takeBurstSample(int burst, bool warmUp, Tally& part)
{
    const double startMs = m_race.clock.elapsedMs();
    const Sample sample = takeSample(m_executor, m_task);
    const double tookMs = m_race.clock.elapsedMs() - startMs;
    ++part.samples;
    part.ms += tookMs;
    m_tally.ms += tookMs;
    record(sample, startMs, burst, warmUp);
}

void Turn::record(Sample sample, double startMs, int burst, bool warmUp)
{
    sample.burst = burst;
    sample.warmUp = warmUp;
    sample.atMs = toMicroseconds(startMs);
    m_tally.samples += warmUp ? 0 : 1;
    m_trial.samples.push_back(sample);
    m_race.observer.sampleTaken(m_trial, sample);
    collectReadings();
}

void Turn::runUnbroken()
{
    const Sampling& sampling = m_race.request.sampling;
    const double lengthMs = sampling.unbrokenLengthMs();
    const double partMs = std::min(lengthMs / fewestParts, 1000.0);
    const bool isThinned = !sampling.samples && lengthMs * sampling.fps.value_or(1e9) / 1000 > mostStoredFrames;
    const double startMs = m_race.clock.elapsedMs();
    Pacer pacer(sampling.fps, startMs);
    EnergyMeter meter(startMs);
    std::optional<double> measuredFromMs;
    double nextStoredMs = startMs;
    for (int part = 0; shouldGoOn();) {
        waitUntil(pacer.takeNextFrame(m_race.clock.elapsedMs()));
        const double beganMs = m_race.clock.elapsedMs();
        const double measuredMs = beganMs - measuredFromMs.value_or(beganMs);
        if (!shouldGoOn() ||
            (m_tally.samples >= sampling.samples.value_or(1) && (sampling.samples || measuredMs >= lengthMs)))
            break;
        const Sample sample = takeFrame(m_executor, m_task);
        const double endedMs = m_race.clock.elapsedMs();
        pacer.frameEnded(endedMs, sample.frameMs);
        meter.frameEnded(endedMs);
        if (beganMs >= nextStoredMs) {
            record(sample, beganMs, part, !measuredFromMs);
            nextStoredMs = beganMs + (isThinned ? lengthMs / mostStoredFrames : 0);
        }
        if (!measuredFromMs && endedMs - startMs >= std::min(lengthMs / 10, 500.0)) {
            measuredFromMs = nextStoredMs = endedMs;
            pacer.startCounting(endedMs);
        } else if (measuredMs >= (part + 1) * partMs) {
            part = static_cast<int>(measuredMs / partMs);
            // Counting the clock would wake a GPU that is meant to idle, and could make a frame late.
            if (!sampling.fps)
                noteClockAndCores();
            m_race.observer.progressed("Measuring " + describe(m_trial.config),
                                       (m_trial.rival + std::min(measuredMs / lengthMs, 1.0)) /
                                           static_cast<double>(m_race.request.configs.size()));
        }
    }
    m_tally.ms += m_race.clock.elapsedMs() - startMs;
    if (measuredFromMs)
        m_trial.frames = pacer.count();
    noteClockAndCores();
    noteEnergy(meter);
}

void Turn::waitUntil(double atMs)
{
    constexpr double longestSleepMs = 50;
    for (double left = atMs - m_race.clock.elapsedMs(); left > 0 && shouldGoOn();
         left = atMs - m_race.clock.elapsedMs())
        std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(std::min(left, longestSleepMs)));
}

void Turn::measureEnergy()
{
    EnergyMeter meter(m_race.clock.elapsedMs());
    const bool isPossible = whyNoEnergy(m_race.sensors.firstReport(), m_trial.config.processor).empty();
    while (isPossible && !meter.hasRunLongEnough() && shouldGoOn()) {
        runPlainFrame(m_executor, m_task);
        meter.frameEnded(m_race.clock.elapsedMs());
        collectReadings();
    }
    noteEnergy(meter);
}

void Turn::noteEnergy(const EnergyMeter& meter)
{
    const SensorReport& sensors = m_race.sensors.firstReport();
    const std::string obstacle = whyNoEnergy(sensors, m_trial.config.processor);
    if (obstacle.empty())
        m_trial.energy = meter.result(m_trial.readings, sensors.rail.name);
    if (!m_trial.energy && m_race.request.sampling.energy) {
        m_trial.findings.push_back(
            {noEnergy,
             "energy was not measured: " + (obstacle.empty() ? "the run was too short for the sensor" : obstacle)});
    }
}

void Turn::collectReadings()
{
    for (Reading& reading : m_race.sensors.takeNew())
        add(std::move(reading));
}

void Turn::noteClockAndCores()
{
    m_trial.conditions.coresUsed.merge(m_executor.coresInUse());
    if (m_race.request.sampling.sensors == SensorUse::Off || m_race.observer.isAbandoned())
        return;
    collectReadings();
    // A trial can be over between two readings.
    if (m_trial.readings.empty())
        add(m_race.sensors.latest());
    if (const std::optional<double> megahertz = m_executor.measureSmClock())
        add({toMicroseconds(m_race.clock.elapsedMs()), {{{Quantity::SmClock}, std::round(*megahertz)}}});
}

void Turn::add(Reading reading)
{
    if (reading.values.empty())
        return;
    m_race.observer.sensorsRead(m_trial, reading);
    std::vector<Reading>& readings = m_trial.readings;
    const auto isEarlier = [](double atMs, const Reading& other) { return atMs < other.atMs; };
    const auto place = std::upper_bound(readings.begin(), readings.end(), reading.atMs, isEarlier);
    readings.insert(place, std::move(reading));
}

} // namespace jetdyno
