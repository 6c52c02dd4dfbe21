#include "core/recording/record_program.h"

#include "core/measure/sensor_sampler.h"
#include "core/recording/log_reader.h"
#include "core/recording/program_file.h"
#include "core/recording/running_program.h"
#include "core/support/stop_signals.h"

#include <fmt/core.h>

#include <csignal>

namespace jetdyno {
namespace {

std::int64_t monotonicNs()
{
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

recorder::Request requestOf(const RecordRequest& request)
{
    using recorder::Task;
    // In the order of RecordingTask.
    constexpr std::array tasks{Task::Record, Task::Count, Task::ChangeShape, Task::ReuseAllocations,
                               Task::TimePinnedCopies};
    return {recorder::logMagic, tasks.at(static_cast<std::size_t>(request.task)), recorder::symbolHash(request.symbol),
            shapeOf(request.from), shapeOf(request.to)};
}

/// Keeps every second reading whenever there are too many, so that they stay even and bounded.
class ReadingKeeper {
public:
    void add(std::vector<Reading> fresh)
    {
        constexpr std::size_t mostReadings = 4000;
        for (Reading& reading : fresh) {
            if (m_seen++ % m_stride == 0 && !reading.values.empty())
                m_readings.push_back(std::move(reading));
        }
        if (m_readings.size() < mostReadings)
            return;
        for (std::size_t index = 1; 2 * index < m_readings.size(); ++index)
            m_readings[index] = std::move(m_readings[2 * index]);
        m_readings.resize((m_readings.size() + 1) / 2);
        m_stride *= 2;
    }

    std::vector<Reading> take() { return std::move(m_readings); }

private:
    std::vector<Reading> m_readings;
    std::size_t m_seen = 0;
    std::size_t m_stride = 1;
};

LogProgress progressOfAll(const RunningProgram& program)
{
    LogProgress all;
    for (const std::string& path : program.logs()) {
        const LogProgress one = progressOf(logFile(path));
        all = {all.calls + one.calls, std::max(all.lastStartNs, one.lastStartNs),
               one.lastStartNs > all.lastStartNs ? one.isInCall : all.isInCall};
    }
    return all;
}

std::string describeSilence(const std::string& name, const LogProgress& progress, double silentMs)
{
    return fmt::format("{} has {} for {}; if it hangs, stopping it keeps what has been recorded", name,
                       progress.isInCall    ? "been within one call to the driver"
                       : progress.calls > 0 ? "made no call to CUDA"
                                            : "not begun to use CUDA",
                       formatDuration(silentMs));
}

/// Returns whether the program had to be stopped.
bool awaitEnd(RunningProgram& program, const RecordRequest& request, const Stopwatch& clock,
              const std::function<void()>& meanwhile, RunObserver& observer)
{
    constexpr double longSilenceMs = 10'000;
    const std::string name = program.program().name();
    std::uint64_t calls = 0;
    double lastChangeMs = 0;
    for (bool hasWarned = false; !program.exitStatus();) {
        const double leftMs = request.durationMs.value_or(1e12) - clock.elapsedMs();
        if (observer.stopRequested() || leftMs <= 0) {
            // The terminal sends Ctrl+C to the program too.
            program.stop(observer, stopSignal() == SIGINT && request.program.output != ProgramOutput::Captured &&
                                       ::tcgetpgrp(Descriptor("/dev/tty", O_RDONLY).number()) == ::getpgrp());
            return true;
        }
        program.watch(static_cast<int>(std::min(leftMs, 100.0)), observer);
        meanwhile();
        const LogProgress progress = progressOfAll(program);
        if (std::exchange(calls, progress.calls) != calls)
            lastChangeMs = clock.elapsedMs();
        if (clock.elapsedMs() - lastChangeMs > longSilenceMs && !std::exchange(hasWarned, true))
            observer.warned(describeSilence(name, progress, longSilenceMs));
        // A progress bar would draw over what the program prints.
        if (request.program.output == ProgramOutput::Captured)
            observer.progressed(fmt::format("Recording {}: {} calls", name, formatCount(static_cast<double>(calls))),
                                request.durationMs ? clock.elapsedMs() / *request.durationMs : 0);
    }
    return observer.stopRequested();
}

} // namespace

Recording recordProgram(const RecordRequest& request, const SensorSource& sensors, RunObserver& observer)
{
    constexpr double sensorPeriodMs = 50;
    RunningProgram program(request.program);
    Recording recording;
    recording.id = uniqueTimestamp();
    recording.program = program.program();
    recording.digest = digestOfProgram(program.file());
    recording.power = readPowerState();

    const std::int64_t startNs = monotonicNs();
    const Stopwatch clock;
    {
        SensorSampler sampler(sensors, clock, sensorPeriodMs);
        ReadingKeeper readings;
        program.start(requestOf(request));
        recording.wasStopped = awaitEnd(
            program, request, clock, [&] { readings.add(sampler.takeNew()); }, observer);
        recording.durationNs = monotonicNs() - startNs;
        recording.readings = readings.take();
    }
    recording.exitStatus = program.exitStatus().value_or(exitStatusFor(SIGKILL));

    LogReader reader(recording, startNs);
    for (const std::string& path : program.logs())
        reader.add(logFile(path));
    if (recording.calls.empty()) {
        throw InputError("'{}' never used CUDA{}", request.program.command.front(),
                         recording.wasStopped
                             ? fmt::format(" in the {} until it was stopped", formatDuration(clock.elapsedMs()))
                             : "; " + program.describeEnd());
    }
    const bool isTimed = request.task == RecordingTask::Record;
    reader.finish(isTimed ? findCallSites(reader.stacks(), recording.kernels) : std::vector<CallSite>{}, isTimed);
    if (!recording.wasStopped && recording.exitStatus != 0)
        recording.notes.insert(recording.notes.begin(),
                               asSentence(program.describeEnd().substr(0, program.describeEnd().find(':'))));
    return recording;
}

} // namespace jetdyno
