#include "core/tune/sweep.h"

#include "core/support/units.h"

#include <fmt/core.h>

#include <limits>

namespace jetdyno {
namespace {

/// The powers of two from `first` to `last`, as a range if `present` is among them.
std::string doublingsWith(int first, int last, int present)
{
    const bool isAmongThem = present >= first && present <= last && (present & (present - 1)) == 0;
    const std::string range = first == last ? std::to_string(first) : fmt::format("{}..{}", first, last);
    return isAmongThem ? range : fmt::format("{},{}", range, present);
}

void addGpuAxes(Axes& axes, const Selection& selection, const Workload& workload, const Subject& subject,
                const GpuInfo& gpu)
{
    const bool isChosen = !selection.variants.empty() && workload.variants.size() > 1;
    const std::string& variant = isChosen ? selection.variants.front() : workload.variants.front();
    const Indexing indexing = subject.onGpu(gpuKernelOf(selection, workload, variant)).work.indexing;
    const Dim3 block = selection.block.value_or(workload.defaultBlock);
    const bool isPlanar = indexing == Indexing::Rows;
    // A program's kernel may well run its x down the columns, and has no other axis to spend the budget on.
    const bool isReplayed = workload.origin->isReplayed();
    axes[axis::blockX] =
        isPlanar ? doublingsWith(isReplayed ? 8 : 16, 256, block.x) : doublingsWith(32, maxBlockThreads, block.x);
    axes[axis::blockY] = doublingsWith(1, !isPlanar ? 1 : isReplayed ? 32 : 16, block.y);
    std::vector<std::string> grids{"auto"};
    for (const int blocksPerSm : indexing == Indexing::GridStride ? std::vector{2, 8, 32} : std::vector<int>{})
        grids.push_back(std::to_string(blocksPerSm * gpu.limits.multiprocessors));
    if (selection.grid)
        grids.push_back(toText(*selection.grid));
    axes[axis::grid] = join(grids, ",");
    if (!isReplayed)
        axes[axis::memory] = "all";
    for (const Parameter& tunable : workload.tunables) {
        std::vector<std::string> choices = tunable.choices;
        std::sort(choices.begin(), choices.end(), valueLess);
        if (choices.size() > 1)
            axes[axis::parameterPrefix + tunable.name] = join(choices, ",");
    }
}

} // namespace

Budget parseBudget(const std::string& text)
{
    Budget budget;
    const std::optional<std::int64_t> count = parseInteger(text);
    if (lowerCase(text) == "all")
        budget.isUnlimited = true;
    else if (count && *count >= 1 && *count <= std::numeric_limits<int>::max())
        budget.evaluations = static_cast<int>(*count);
    else if (!text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0 && !parseNumber(text))
        budget.durationMs = parseDuration(text);
    if (!text.empty() && !budget.isUnlimited && !budget.evaluations && !(budget.durationMs > 0))
        throw InputError("a budget is a number of evaluations, a time such as 30s or 5m, or all; '" + text +
                         "' is none of them");
    return budget;
}

Shard parseShard(const std::string& text)
{
    const std::vector<std::string> parts = split(text, '/');
    const std::int64_t index = parseInteger(parts.front()).value_or(-1);
    const std::int64_t count = parseInteger(parts.back()).value_or(0);
    if (parts.size() != 2 || count < 1 || count > 100'000 || index < 0 || index > count)
        throw InputError("a shard is I/N with I from 1 to N, such as 2/4, not '" + text + "'");
    return {static_cast<int>((index + count - 1) % count), static_cast<int>(count)};
}

std::string toText(const Shard& shard)
{
    return fmt::format("{}/{}", shard.index + 1, shard.count);
}

bool namesSeveralValues(const Axes& axes, const Selection& selection)
{
    return selection.allMemoryModes || selection.memoryModes.size() > 1 || selection.variants.size() > 1 ||
           anyOf(axes, [](const auto& entry) {
               const auto& [name, text] = entry;
               if (name == axis::cores)
                   return contains(text, "/");
               return contains(text, ",") || contains(text, "..") || lowerCase(text) == "all";
           });
}

Axes usualAxes(const Selection& selection, const Workload& workload, const Subject& subject, const Machine& machine)
{
    Axes axes;
    if (selection.wants(Processor::Gpu) && machine.gpu)
        addGpuAxes(axes, selection, workload, subject, *machine.gpu);
    if (selection.runsOn(Processor::Cpu, workload, machine)) {
        const int cores = defaultThreads(machine.findCores(selection.cores), machine);
        std::set<int> counts{cores, selection.threads.value_or(cores)};
        for (int count = 1; count < cores; count *= 2)
            counts.insert(count);
        std::vector<std::string> texts;
        for (const int count : counts)
            texts.push_back(std::to_string(count));
        axes[axis::threads] = join(texts, ",");
    }
    return axes;
}

} // namespace jetdyno
