#include "core/diagnose/suspects.h"
#include "core/support/text.h"
#include "core/support/units.h"
#include "core/workload/selection.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

std::optional<Seen> clockOf(const Subject& subject)
{
    const std::map<Quantity, Seen>& seen = subject.trial.summary.seen;
    const auto found = seen.find(subject.isOnGpu() ? Quantity::GpuClock : Quantity::CpuClock);
    return found != seen.end() && found->second.highest > 0 ? std::optional(found->second) : std::nullopt;
}

double highestClockOf(const Subject& subject, const Seen& clock)
{
    return std::max(clock.highest, subject.isOnGpu() ? subject.trial.conditions.power.gpuCapMhz.value_or(0) : 0);
}

std::optional<Advice> unlockedClocks(const Subject& subject)
{
    const std::optional<Seen> clock = clockOf(subject);
    if (subject.trial.conditions.power.clocksLocked != false || !clock || subject.trial.hasFinding(throttledClocks))
        return std::nullopt;
    const double highest = highestClockOf(subject, *clock);
    const Distribution& times = subject.trial.summary[Figure::Kernel];
    const bool isLow = clock->median < 0.9 * highest;
    // Every trial starts from an idle clock. It is uneven only if the times show that too.
    if (!isLow && (clock->lowest > 0.7 * highest || times.p95 < 1.25 * times.median))
        return std::nullopt;

    Change locked{subject.config};
    locked.config.power.lockClocks = true;
    const auto megahertz = [](double value) { return formatQuantity(Quantity::GpuClock, value); };
    return Advice{cause::clocksUnlocked,
                  isLow ? "The governor keeps the clock below what this power mode allows."
                        : "The governor moves the clock up and down, which makes the times uneven.",
                  fmt::format("The {} ran at {} to {}, mostly {}, and may reach {}.", titleOf(subject.config.processor),
                              megahertz(clock->lowest), megahertz(clock->highest), megahertz(clock->median),
                              megahertz(highest)),
                  "Lock the clocks, as jetson_clocks does; that needs root, and costs power.",
                  Figure::Kernel,
                  isLow ? times.median * (1 - clock->median / highest) : times.p95 - times.median,
                  {locked}};
}

std::optional<Advice> throttling(const Subject& subject)
{
    const std::string found = subject.foundInTrial(throttledClocks);
    if (found.empty())
        return std::nullopt;
    const Distribution& times = subject.trial.summary[Figure::Kernel];
    const std::optional<Seen> clock = clockOf(subject);
    Advice advice{throttledClocks,
                  "Heat or the power supply is holding the clocks down.",
                  found,
                  "Cool the board, check its supply, or choose a lower power mode that it can keep up.",
                  Figure::Kernel,
                  std::max(times.median - times.minimum,
                           clock ? times.median * (1 - clock->median / highestClockOf(subject, *clock)) : 0)};
    if (!subject.machine.jetPack.empty() && subject.config.power.fullFan != true)
        advice.changes.emplace_back(Change{subject.config}).config.power.fullFan = true;
    return advice;
}

std::optional<Advice> mixedCores(const Subject& subject)
{
    Advice advice{cause::mixedCores, "The threads run on cores of different kinds, and all wait for the slowest.", "",
                  "Hold the threads on cores of one kind."};
    std::vector<std::string> used;
    for (const CoreGroup& group : subject.machine.coreKinds()) {
        const CoreSet& cores = subject.trial.conditions.coresUsed;
        if (std::none_of(cores.begin(), cores.end(), [&](int core) { return group.cores.count(core) > 0; }))
            continue;
        used.push_back(fmt::format("{} ({})", group.name, toText(group.cores)));
        Config& config = advice.changes.emplace_back(Change{subject.config}).config;
        config.cores = group.cores;
        config.threads = std::min(config.threads, static_cast<int>(group.cores.size()));
    }
    advice.evidence = fmt::format("They were found on {}.", join(used, " and "));
    advice.lostMs = subject.time(Figure::Kernel) - subject.trial.summary[Figure::Kernel].minimum;
    advice.isLikely = true;
    return used.size() > 1 ? std::optional(advice) : std::nullopt;
}

std::optional<Advice> noise(const Subject& subject)
{
    const std::string found = subject.foundInTrial(noisyMachine);
    const int cores = defaultThreads(subject.config.cores, subject.machine);
    const bool isOwnDoing = cores > 0 && subject.config.threads > cores;
    if (found.empty() && !isOwnDoing)
        return std::nullopt;
    // Steady waiting slows the quickest sample too, so the spread sets no bound.
    Advice advice{noisyMachine,
                  isOwnDoing ? "The threads are taking turns on too few cores."
                             : "Other programs are taking the cores, so these times are not to be trusted.",
                  isOwnDoing ? fmt::format("There are {} threads for {}.", subject.config.threads, cores)
                             : split(found, ',').front() + ".",
                  isOwnDoing ? "Use one thread for each core." : "Close other programs, or use fewer threads.",
                  Figure::Total,
                  subject.time(Figure::Total)};
    if (subject.config.threads > 1)
        advice.changes.emplace_back(Change{subject.config}).config.threads =
            isOwnDoing ? cores : subject.config.threads / 2;
    return advice;
}

bool runsFromPtx(const Subject& subject)
{
    return startsWith(subject.trial.conditions.target, "compute_");
}

std::optional<Advice> compilingAtStart(const Subject& subject)
{
    if (!runsFromPtx(subject))
        return std::nullopt;
    Advice advice{cause::jit, "The code is PTX, which the driver compiles when a program starts with a cold cache.",
                  fmt::format("It was built for {}.", subject.trial.conditions.target),
                  "Build native code for this GPU, with -arch=sm_XX and a toolkit that knows it.", Figure::Total};
    advice.isOneOff = true;
    const ColdStart* ptx = findColdStart(subject.coldStarts, CodeForm::PtxCold);
    const ColdStart* native = findColdStart(subject.coldStarts, CodeForm::Native);
    if (ptx == nullptr || native == nullptr) {
        advice.changes = {{subject.config, {}, true}};
        return advice;
    }
    advice.gain = roughGain(ptx->loadingMs(), native->loadingMs(), "to load and first run the code");
    advice.lostMs = std::max(ptx->loadingMs() - native->loadingMs(), 0.0);
    return advice;
}

std::optional<Advice> startingCold(const Subject& subject)
{
    if (subject.coldStarts.empty())
        return std::nullopt;
    const ColdStart& start = subject.coldStarts.front();
    std::vector<std::string> steps;
    for (const ColdStep step : allValues<ColdStep>()) {
        if (start[step] >= 0.02 * start.firstResultMs())
            steps.push_back(fmt::format("{} {}", lowerCase(titleOf(step)), formatDuration(start[step])));
    }
    Advice advice{cause::coldStart,
                  "A fresh process pays for its start in the first frame.",
                  asSentence(join(steps, ", ")),
                  "Run a frame at start-up, and leave it out of what you time.",
                  Figure::Total,
                  start.firstResultMs() - start.steadyMs()};
    advice.isOneOff = true;
    advice.gain = roughGain(start.firstResultMs(), start.steadyMs(), "from the first result to a steady one");
    return advice.isProven() ? std::optional(advice) : std::nullopt;
}

} // namespace

std::vector<Advice> boardSuspects(const Subject& subject)
{
    std::vector<Advice> suspects;
    for (const auto rule : {noise, throttling, unlockedClocks, mixedCores, compilingAtStart, startingCold}) {
        if (std::optional<Advice> advice = rule(subject))
            suspects.push_back(std::move(*advice));
    }
    return suspects;
}

} // namespace jetdyno
