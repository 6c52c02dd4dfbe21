#include "core/measure/contestant.h"

#include "core/board/core_waits.h"
#include "core/diagnose/launch_check.h"

#include "core/support/units.h"
#include "core/workload/bands.h"

#include <fmt/core.h>

namespace jetdyno {

Contestant::Contestant(const Race& race, Trial trial, Backend& backend)
    : m_race(race), m_trial(std::move(trial)), m_backend(backend)
{
}

template <class Step>
void Contestant::failOnException(Step step)
{
    try {
        step();
    } catch (const Cancelled&) {
        m_isAbandoned = true;
    } catch (const std::bad_alloc&) {
        m_trial.failure = {"out-of-memory", "the host ran out of memory"};
    } catch (const DeviceError& error) {
        m_trial.failure =
            m_trial.config.own.isSet() && error.fault() ? error.fault() : Finding{"run-error", error.what()};
        if (m_trial.config.own.isSet() && error.fault())
            m_trial.findings.push_back(*m_trial.failure);
    } catch (const std::exception& error) {
        m_trial.failure = {"run-error", error.what()};
    }
}

void Contestant::prepare(const Machine& machine)
{
    failOnException([&] {
        const Config& config = m_trial.config;
        const CompiledKernel kernel = m_backend.compile(m_race.job, config);
        m_trial.conditions.target = kernel.target;
        if (config.processor != Processor::Gpu)
            return;
        m_trial.conditions.waiting = "spin";
        const LaunchCheck check = checkLaunch(m_race.job.work(config.kernelChoice(), m_race.job.allRows()),
                                              config.block, config.grid, machine.gpu->limits, kernel.resources);
        m_trial.launch = {check.grid, kernel.resources, check.occupancy.share};
        m_trial.launch->multiprocessors = machine.gpu->limits.multiprocessors;
        m_trial.launch->code = kernel.code;
        m_trial.findings = check.findings;
        if (check.wouldFail()) {
            m_trial.failure = check.findings.front();
            return;
        }
        m_trial.launch->count = launchCountOf(m_race.job, config);
        m_trial.launch->bands = static_cast<int>(planBands(m_race.job, config).size());
    });
    m_race.observer.trialStarted(m_trial);
    if (m_trial.failure)
        finish(StopReason::Failed);
}

void Contestant::takeTurn()
{
    const Sampling& sampling = m_race.request.sampling;
    StopReason reason = StopReason::Running;
    m_race.observer.turnBegan(m_trial);
    failOnException([&] {
        if (m_burst == 0)
            m_race.referee.admit(m_trial, m_race.observer);
        if (m_trial.failure)
            return;
        const std::unique_ptr<Executor> executor = m_backend.open(m_race.job, m_trial.config);
        Turn turn(m_race, m_trial, *executor, m_tally);
        if (m_burst == 0) {
            // The very first sample is shown at once, so that a change of settings gets a prompt answer.
            turn.takeFirstSample();
            m_race.observer.paused();
        }
        if (m_race.observer.stopRequested())
            return;
        sampleAndCheck(*executor, turn);
        // A trial of one turn that was cut short has not reached its end.
        if (m_isAbandoned || m_trial.failure ||
            ((sampling.isUnbroken() || sampling.screening) && m_race.observer.stopRequested()))
            return;
        reason = judgeTrial(sampling, m_trial.samples, m_tally);
        if (reason != StopReason::Running && sampling.energy && !sampling.isUnbroken()) {
            m_race.observer.progressed("Measuring the energy of " + describe(m_trial.config), 1);
            m_race.observer.paused();
            turn.measureEnergy();
            reason = m_race.observer.stopRequested() ? StopReason::Stopped : reason;
        }
    });
    if (m_isAbandoned)
        return;
    ++m_burst;
    if (m_trial.failure || reason != StopReason::Running)
        finish(m_trial.failure ? StopReason::Failed : reason);
}

void Contestant::sampleAndCheck(Executor& executor, Turn& turn)
{
    const std::size_t samplesBefore = m_trial.samples.size();
    poisonOutput(executor);
    const CoreWaits waits(m_race.sensors.threadId());
    if (m_race.request.sampling.isUnbroken())
        turn.runUnbroken();
    else
        turn.runBurst(m_burst);
    m_waitedMs += waits.longestMs();
    m_isAbandoned = m_race.observer.isAbandoned();
    if (m_isAbandoned || m_trial.samples.size() == samplesBefore)
        return;
    checkOutput(executor);
    if (m_burst == 0 && !m_trial.failure && m_tally.samples > 0)
        checkKernelPass(executor);
}

void Contestant::poisonOutput(Executor& executor) const
{
    m_race.referee.poison(m_race.job.layout().outputView(executor.output()));
    executor.pushOutput();
}

void Contestant::checkOutput(Executor& executor)
{
    m_race.referee.check(m_trial, m_race.job.layout().outputView(executor.output()), m_race.observer);
}

/// The pass that gives kernel_ms may launch differently from the frame, so it must prove its work too.
void Contestant::checkKernelPass(Executor& executor)
{
    poisonOutput(executor);
    if (const SharedImage updated = m_race.referee.updatedInPlace())
        executor.restore(updated->view());
    if (!executor.timeKernel(false))
        return;
    executor.pullOutput();
    checkOutput(executor);
}

void Contestant::stop()
{
    if (m_isAbandoned || m_race.observer.isAbandoned())
        m_trial.failure = {stoppedEarly, "abandoned for a newer request"};
    else if (m_tally.samples == 0)
        m_trial.failure = {stoppedEarly, "stopped before the first measured sample"};
    finish(StopReason::Stopped);
}

double Contestant::progress() const
{
    return isFinished() ? 1 : trialProgress(m_race.request.sampling, m_tally);
}

void Contestant::finish(StopReason reason)
{
    m_trial.stopReason = reason;
    labelThrottled(m_trial.samples, m_trial.readings, m_trial.config.processor, m_race.sensors.periodMs());
    m_trial.summarise();
    addFindings();
    m_race.observer.trialFinished(m_trial);
}

void Contestant::addFindings()
{
    if (const int throttled = m_trial.summary.throttledSamples; throttled > 0 && m_trial.hasTimes()) {
        m_trial.findings.push_back(
            {throttledClocks, fmt::format("the clocks were held down for heat or power around {} of its {} samples",
                                          formatCount(throttled), formatCount(m_tally.samples))});
    }
    constexpr double noticeableWait = 0.2;
    if (m_trial.hasTimes() && m_waitedMs > noticeableWait * m_tally.ms) {
        m_trial.findings.push_back(
            {noisyMachine,
             fmt::format("a thread waited for a core for {} of the time, so the times say more "
                         "about the machine's load than about the code; close other programs or use fewer threads",
                         formatShare(std::min(m_waitedMs / m_tally.ms, 1.0)))});
    }
}

} // namespace jetdyno
