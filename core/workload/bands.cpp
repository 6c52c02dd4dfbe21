#include "core/workload/bands.h"

#include "core/support/arithmetic.h"

#include <algorithm>

namespace jetdyno {

int streamCountOf(const Config& config)
{
    return config.memory == MemoryMode::Streamed ? std::max(config.streams, 1) : 1;
}

std::vector<BandPlan> planBands(const Job& job, const Config& config)
{
    const bool isStreamed = config.memory == MemoryMode::Streamed;
    if (isStreamed && !job.haloRows())
        throw InputError(config.workload + " cannot be split into bands, so it has no streamed mode");
    // The last band's kernel and download overlap nothing, so bands should be small; each also costs calls.
    constexpr int bandsPerStream = 2;
    const int height = job.allRows().end;
    const int rows =
        isStreamed ? roundUp(divideRoundingUp(height, bandsPerStream * streamCountOf(config)), Job::bandRows) : height;
    const int inputHeight = job.layout().input.height;
    std::vector<BandPlan> bands;
    for (int begin = 0, uploaded = 0; begin < height; begin += rows) {
        const int end = std::min(begin + rows, height);
        const int needed = end == height ? inputHeight : std::min(end + job.haloRows().value_or(0), inputHeight);
        bands.push_back({{begin, end}, {uploaded, needed}});
        uploaded = needed;
    }
    return bands;
}

Dim2 gridFor(const Job& job, const Config& config, RowRange rows)
{
    const WorkShape part = job.work(config.kernelChoice(), rows);
    if (config.grid && rows.count() < job.allRows().count())
        return gridForPart(job.work(config.kernelChoice(), job.allRows()), part, config.block, *config.grid);
    return config.grid.value_or(coveringGrid(part, config.block));
}

std::vector<Step> stepsFor(const Job& job, const Config& config, const DeviceFrame& frame, RowRange rows)
{
    const KernelChoice choice = config.kernelChoice();
    return job.steps(
        choice, frame,
        {{}, gridFor(job, config, rows), config.block, job.arguments(frame, rows), job.sharedBytes(choice)});
}

int launchCountOf(const Job& job, const Config& config)
{
    int count = 0;
    for (const Step& step : stepsFor(job, config, {}, job.allRows()))
        count += step.times;
    return count;
}

} // namespace jetdyno
