#include "core/diagnose/suspects.h"
#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

std::optional<Advice> allocation(const Subject& subject)
{
    const double ms = subject.time(Phase::Allocate);
    if (!subject.config.allocatePerFrame || ms < 0.05 * subject.time(Figure::Total))
        return std::nullopt;
    Change once{subject.config};
    once.config.allocatePerFrame = false;
    return Advice{cause::allocationBound,
                  "Every frame allocates its buffers again.",
                  fmt::format("That takes {} of the {} host to host.", formatDuration(ms),
                              formatDuration(subject.time(Figure::Total))),
                  "Allocate once, before the first frame, and use the buffers again.",
                  Figure::Total,
                  ms,
                  {once}};
}

std::string fixForCopies(const Subject& subject)
{
    if (!subject.isOnCard())
        return "The CPU and the GPU share their memory here, so map it instead of copying it.";
    if (subject.readsAcrossBus())
        return "Copy the data to the GPU's own memory first.";
    return std::string(subject.config.memory == MemoryMode::Pageable ? "Use page-locked memory, let" : "Let") +
           " the two directions overlap, and keep the data on the GPU from one kernel to the next.";
}

std::optional<Advice> copies(const Subject& subject)
{
    // Another memory mode allocates differently, and would take the credit for that.
    if (!subject.isOnGpu() || allocation(subject))
        return std::nullopt;
    const double total = subject.time(Figure::Total);
    const double kernel = subject.time(Figure::Kernel);
    const double moving = subject.time(Phase::Upload) + subject.time(Phase::Download);
    Advice advice{cause::copyBound,
                  "Moving the data takes longer than it has to.",
                  fmt::format("The upload takes {} and the download {}; the kernel takes {}.",
                              formatDuration(subject.time(Phase::Upload)),
                              formatDuration(subject.time(Phase::Download)), formatDuration(kernel)),
                  fixForCopies(subject),
                  Figure::Total,
                  std::min(moving, total - std::max(kernel, subject.isOnCard() ? subject.busMs() : 0)),
                  subject.otherMemoryModes(false)};
    if (moving > kernel)
        advice.message = "Moving the data takes longer than computing on it.";
    if (moving <= 0) {
        advice.message = "The kernel reaches its data slowly in this memory mode.";
        advice.evidence = "Another memory mode was faster.";
        advice.fix = subject.isOnCard() ? advice.fix : "Use that mode.";
    }
    // How well a bus carries both directions at once is not measured, so overlapped copies get the benefit of the
    // doubt.
    const bool overlaps = subject.isOnCard() && subject.config.memory == MemoryMode::Streamed;
    advice.isHunch = overlaps || moving < 0.3 * total || advice.lostMs < 0.1 * total;
    // Next to a long kernel, no way of moving the data is worth an experiment.
    return moving > 0 && moving < 0.1 * total ? std::nullopt : std::optional(advice);
}

std::optional<Advice> launches(const Subject& subject)
{
    const Launch launch = subject.trial.launch.value_or(Launch{});
    const double empty = subject.trial.conditions.ceilings.emptyLaunchMs;
    const double kernel = subject.time(Figure::Kernel);
    const double enqueue = subject.trial.summary.enqueueMs;
    if (!subject.isOnGpu() || empty <= 0)
        return std::nullopt;
    if (launch.count == 1 && kernel <= 2 * empty) {
        return Advice{cause::launchBound,
                      "The work is so small that starting the kernel takes longer than running it.",
                      fmt::format("The kernel takes {}, and one that does nothing {}.", formatDuration(kernel),
                                  formatDuration(empty)),
                      "Give each launch more work: batch the frames, or fuse this kernel with the next.",
                      Figure::Kernel,
                      std::min(empty, kernel)};
    }
    if (launch.count == 1 || (enqueue < 0.5 * subject.time(Figure::Total) && kernel / launch.count > empty))
        return std::nullopt;

    Advice advice{cause::launchBound,
                  "The frame is many tiny launches, and the GPU waits between them.",
                  fmt::format("{} launches take {} each, and enqueuing them takes {} of the {} host to host.",
                              formatCount(launch.count), formatDuration(kernel / launch.count), formatDuration(enqueue),
                              formatDuration(subject.time(Figure::Total))),
                  "Fuse the launches into fewer kernels.",
                  Figure::Total,
                  std::min(subject.time(Figure::Total), std::max(enqueue, launch.count * empty))};
    if (const auto graph = subject.withVariant(graphVariant); graph && subject.config.variant != graphVariant) {
        advice.fix = "Replay the launches as one CUDA graph, or fuse them into fewer kernels.";
        advice.changes = {*graph};
    }
    return advice;
}

std::vector<Change> lighterReadsOf(const Subject& subject)
{
    std::vector<Change> changes;
    if (subject.workload == nullptr || !subject.workload->lighterReads)
        return changes;
    for (Parameters parameters : subject.workload->lighterReads(subject.config.parameters)) {
        Config& config = changes.emplace_back(Change{subject.config}).config;
        parameters.insert(config.parameters.begin(), config.parameters.end());
        config.parameters = parameters;
        if (config.memory == MemoryMode::Streamed && !subject.workload->whyNotStreamed(parameters).empty()) {
            config.memory = MemoryMode::Pinned;
            config.streams = 0;
        }
    }
    return changes;
}

std::optional<Advice> cpuRead(const Subject& subject)
{
    const double read = subject.time(Phase::Read);
    if (read < 0.2 * subject.time(Figure::Frame) || read < 0.02)
        return std::nullopt;
    Advice advice{cause::slowCpuRead,
                  "The CPU spends long reading the result.",
                  fmt::format("That takes {} of the frame's {}.", formatDuration(read),
                              formatDuration(subject.time(Figure::Frame))),
                  "Keep what the CPU looks at in an array of its own, or filter where the records are made.",
                  Figure::Frame,
                  read,
                  lighterReadsOf(subject)};

    // One core does both, so a read that is far slower than the write has met memory that is not cached.
    const double readRate = gigabytesPerSecond(static_cast<double>(subject.trial.outputBytes), read);
    const double writeRate =
        gigabytesPerSecond(static_cast<double>(subject.trial.inputBytes), subject.time(Phase::Write));
    if (subject.isOnGpu() && readRate > 0 && readRate < writeRate / 4) {
        advice.message = "The CPU reads the result from memory that its cache does not serve.";
        advice.evidence += fmt::format(" It reads at {}, and writes the inputs at {}.", formatBandwidth(readRate),
                                       formatBandwidth(writeRate));
        advice.fix = "Use a memory mode that the CPU caches; before Xavier, page-locked memory is not.";
        advice.isLikely = true;
        const std::vector<Change> modes = subject.otherMemoryModes(true);
        advice.changes.insert(advice.changes.begin(), modes.begin(), modes.end());
    }
    return advice.changes.empty() ? std::nullopt : std::optional(advice);
}

} // namespace

std::vector<Advice> hostSuspects(const Subject& subject)
{
    std::vector<Advice> suspects;
    for (const auto rule : {allocation, launches, cpuRead, copies}) {
        if (std::optional<Advice> advice = rule(subject))
            suspects.push_back(std::move(*advice));
    }
    return suspects;
}

} // namespace jetdyno
