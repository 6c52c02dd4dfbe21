#include "core/launch/occupancy.h"

#include "core/support/arithmetic.h"
#include "core/support/json_support.h"

namespace jetdyno {
namespace {

constexpr int unlimited = std::numeric_limits<int>::max();

int blocksByRegisters(const DeviceLimits& device, int registers, int warps)
{
    if (registers == 0)
        return unlimited;
    // The register file is split among the warp schedulers, and a warp takes its share from one of them.
    constexpr int allocationUnit = 256;
    const int schedulers = device.computeMajor == 6 && device.computeMinor == 0 ? 2 : 4;
    const int perWarp = roundUp(registers * warpThreads, allocationUnit);
    if (perWarp * roundUp(warps, schedulers) > device.registersPerBlock)
        return 0;
    return device.registersPerSm / schedulers / perWarp * schedulers / warps;
}

int blocksBySharedMemory(const DeviceLimits& device, int sharedBytes)
{
    if (sharedBytes > device.mostSharedPerBlock())
        return 0;
    const int allocated = roundUp(sharedBytes + device.sharedReserved, device.computeMajor >= 8 ? 128 : 256);
    return allocated > 0 ? device.sharedPerSm / allocated : unlimited;
}

} // namespace

Occupancy computeOccupancy(const DeviceLimits& device, const KernelResources& kernel, int blockThreads)
{
    const int warps = divideRoundingUp(blockThreads, warpThreads);
    const int warpsPerSm = device.threadsPerSm / warpThreads;
    // In the order of OccupancyLimit.
    const std::array blocks{warpsPerSm / warps, device.blocksPerSm, blocksByRegisters(device, kernel.registers, warps),
                            blocksBySharedMemory(device, kernel.sharedBytes)};
    const auto* fewest = std::min_element(blocks.begin(), blocks.end());
    return {*fewest, static_cast<double>(*fewest * warps) / warpsPerSm,
            static_cast<OccupancyLimit>(fewest - blocks.begin())};
}

JSON_FIELDS(KernelResources, resources)
{
    fields.required("registers", resources.registers);
    fields.required("shared_bytes", resources.sharedBytes);
    fields.optional("local_bytes", resources.localBytes);
    fields.optional("most_threads", resources.mostThreads);
}

} // namespace jetdyno
