// CUB at its best on this work: it selects among the pixels' indices, and a record is made only of those that it keeps.
// Selecting among finished records would have to read 28 times as much.
#include "compact/record.cuh"
#include "cub_select.h"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

namespace jetdyno::bench {

struct IsFlagged {
    CubSelection task;
    __device__ bool operator()(unsigned index) const
    {
        return isKept(index, colourAt<1>(task.pixels, index), task.threshold);
    }
};

struct ToRecord {
    CubSelection task;
    __device__ Record operator()(unsigned index) const
    {
        return recordOf(index % task.width, index / task.width, colourAt<1>(task.pixels, index), true);
    }
};

int selectWithCub(const CubSelection& task, void* scratch, std::size_t& scratchBytes, void* stream)
{
    return cub::DeviceSelect::If(
        scratch, scratchBytes, thrust::counting_iterator<unsigned>(0),
        thrust::make_transform_output_iterator(static_cast<Record*>(task.records), ToRecord{task}), task.selected,
        task.count, IsFlagged{task}, static_cast<cudaStream_t>(stream));
}

} // namespace jetdyno::bench
