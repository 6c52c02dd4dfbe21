#pragma once

#include "core/measure/frame.h"
#include "core/measure/referee.h"
#include "core/measure/sensor_sampler.h"

namespace jetdyno {

/// What the rivals of one run have in common.
struct Race {
    const RunRequest& request;
    const Job& job;
    Referee& referee;
    RunObserver& observer;
    const Stopwatch& clock;
    SensorSampler& sensors;
};

/// One stretch in which a trial has the machine to itself. It adds samples and readings to the trial.
class Turn {
public:
    /// `tally` counts the trial's measured samples, and the time of its warm-up too.
    Turn(const Race& race, Trial& trial, Executor& executor, Tally& tally);

    void takeFirstSample();
    /// Warm-up, and then measured samples.
    void runBurst(int burst);
    /// The whole of a paced or soak trial: frames, and nothing between them.
    void runUnbroken();
    /// Frames that are not recorded, for as long as the power sensor needs.
    void measureEnergy();

private:
    bool shouldGoOn() const { return !m_race.observer.stopRequested(); }
    void takeBurstSample(int burst, bool warmUp, Tally& part);
    void record(Sample sample, double startMs, int burst, bool warmUp);
    void waitUntil(double atMs);
    void collectReadings();
    void noteClockAndCores();
    void add(Reading reading);
    void noteEnergy(const EnergyMeter& meter);

    const Race& m_race;
    Trial& m_trial;
    Executor& m_executor;
    Tally& m_tally;
    FrameTask m_task;
};

} // namespace jetdyno
