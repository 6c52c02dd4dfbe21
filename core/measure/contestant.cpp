#include "core/measure/contestant.h"

#include "core/board/core_waits.h"
#include "core/diagnose/launch_check.h"
#include "core/measure/frame.h"
#include "core/support/units.h"

#include <fmt/core.h>

#include <cmath>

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
        const LaunchCheck check = checkLaunch(m_race.job.work(config.variant, m_race.job.allRows()), config.block,
                                              config.grid, machine.gpu->limits, kernel.resources);
        m_trial.launch = {check.grid, kernel.resources, check.occupancy.share};
        m_trial.findings = check.findings;
        if (check.wouldFail())
            m_trial.failure = check.findings.front();
    });
    m_race.observer.trialStarted(m_trial);
    if (m_trial.failure)
        finish(StopReason::Failed);
}

void Contestant::takeTurn()
{
    failOnException([&] {
        const std::unique_ptr<Executor> executor = m_backend.open(m_race.job, m_trial.config);
        if (m_burst == 0) {
            // The very first sample is shown at once, so that a change of settings gets a prompt answer.
            Tally first;
            recordSample(*executor, true, first);
            m_race.observer.paused();
        }
        if (m_race.observer.stopRequested())
            return;
        const std::size_t samplesBefore = m_trial.samples.size();
        poisonOutput(*executor);
        sampleBurst(*executor);
        m_isAbandoned = m_race.observer.isAbandoned();
        if (m_isAbandoned || m_trial.samples.size() == samplesBefore)
            return;
        checkOutput(*executor);
        if (m_burst == 0 && !m_trial.failure && m_tally.samples > 0)
            checkKernelPass(*executor);
    });
    if (m_isAbandoned)
        return;
    ++m_burst;
    const StopReason reason =
        m_trial.failure ? StopReason::Failed : judgeTrial(m_race.request.sampling, m_trial.samples, m_tally);
    if (reason != StopReason::Running)
        finish(reason);
}

void Contestant::sampleBurst(Executor& executor)
{
    const auto goOn = [&] { return !m_race.observer.stopRequested(); };
    const CoreWaits waits;
    for (Tally warmUp; m_race.request.sampling.warmUp && !isWarm(warmUp) && goOn();)
        recordSample(executor, true, warmUp);
    for (Tally burst; !isBurstOver(m_race.request.sampling, burst, m_tally.samples) && goOn();)
        recordSample(executor, false, burst);
    m_waitedMs += waits.longestMs();
    m_trial.conditions.coresUsed.merge(executor.coresInUse());
}

void Contestant::recordSample(Executor& executor, bool warmUp, Tally& tally)
{
    const FrameTask task{m_race.job.layout(), m_race.request.inputs, m_trial.config.allocatePerFrame,
                         m_race.request.sampling.flushL2, [this] { return m_race.observer.isAbandoned(); }};
    const double startMs = m_race.clock.elapsedMs();
    Sample sample = takeSample(executor, task);
    const double tookMs = m_race.clock.elapsedMs() - startMs;
    sample.burst = m_burst;
    sample.warmUp = warmUp;
    sample.atMs = std::round(startMs * 1e3) / 1e3;
    ++tally.samples;
    tally.ms += tookMs;
    m_tally.samples += warmUp ? 0 : 1;
    m_tally.ms += tookMs;
    m_trial.samples.push_back(sample);
    m_race.observer.sampleTaken(m_trial, sample);
}

void Contestant::poisonOutput(Executor& executor) const
{
    poison(m_race.reference->view(), m_race.job.layout().outputView(executor.output()));
    executor.pushOutput();
}

void Contestant::checkOutput(Executor& executor)
{
    const ImageView output = m_race.job.layout().outputView(executor.output());
    const Difference difference = compareImages(output, m_race.reference->view());
    const bool isFirst = !m_trial.outputCheck;
    m_trial.outputCheck = difference;
    if (difference.pixels > 0) {
        m_trial.failure = {"wrong-output", fmt::format("wrong output: {} {} from the reference, the first at ({}, {})",
                                                       formatCount(static_cast<double>(difference.pixels)),
                                                       difference.pixels == 1 ? "pixel differs" : "pixels differ",
                                                       difference.firstX, difference.firstY)};
        m_trial.findings.push_back(*m_trial.failure);
        m_race.observer.outputChecked(m_trial, copyOf(output));
    } else if (isFirst) {
        // The two are equal, so sharing the reference saves a copy of a large image.
        m_race.observer.outputChecked(m_trial, m_race.reference);
    }
}

/// The pass that gives kernel_ms may launch differently from the frame, so it must prove its work too.
void Contestant::checkKernelPass(Executor& executor)
{
    poisonOutput(executor);
    if (!executor.timeKernel(false))
        return;
    executor.pullOutput();
    checkOutput(executor);
}

void Contestant::stop()
{
    if (m_isAbandoned || m_race.observer.isAbandoned())
        m_trial.failure = {"stopped", "abandoned for a newer request"};
    else if (m_tally.samples == 0)
        m_trial.failure = {"stopped", "stopped before the first measured sample"};
    finish(StopReason::Stopped);
}

double Contestant::progress() const
{
    return isFinished() ? 1 : trialProgress(m_race.request.sampling, m_tally);
}

void Contestant::finish(StopReason reason)
{
    m_trial.stopReason = reason;
    m_trial.summarise();
    constexpr double noticeableWait = 0.2;
    if (m_trial.hasTimes() && m_waitedMs > noticeableWait * m_tally.ms) {
        m_trial.findings.push_back(
            {noisyMachine,
             fmt::format("a thread waited for a core for {} of the time, so the times say more "
                         "about the machine's load than about the code; close other programs or use fewer threads",
                         formatShare(std::min(m_waitedMs / m_tally.ms, 1.0)))});
    }
    m_race.observer.trialFinished(m_trial);
}

} // namespace jetdyno
