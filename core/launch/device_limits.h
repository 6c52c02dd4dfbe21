#pragma once

#include "core/support/json_fwd.h"

#include <string>
#include <string_view>
#include <vector>

namespace jetdyno {

/// What a GPU allows a launch, read from its driver or from a preset. Sizes are in bytes.
struct DeviceLimits {
    std::string name;
    int computeMajor = 0;
    int computeMinor = 0;
    int multiprocessors = 0;
    int threadsPerSm = 0;
    int blocksPerSm = 0;
    int registersPerSm = 0;
    int registersPerBlock = 0;
    int sharedPerSm = 0;
    int sharedPerBlock = 0;
    /// Shared memory that the driver keeps in every block.
    int sharedReserved = 0;

    /// From Xavier on, a kernel can ask for more dynamic shared memory than `sharedPerBlock`.
    int mostSharedPerBlock() const { return computeMajor >= 7 ? sharedPerSm - sharedReserved : sharedPerBlock; }
};

// Limits that are equal on every GPU since compute capability 3.0.
constexpr int warpThreads = 32;
constexpr int maxBlockThreads = 1024;
constexpr int maxBlockZ = 64;
constexpr int maxGridY = 65535;
constexpr int maxGridZ = 65535;

struct DevicePreset {
    std::string id;
    DeviceLimits limits;
};

/// The Jetson boards of resources/device-presets.json, oldest first.
const std::vector<DevicePreset>& devicePresets();

/// Throws InputError for an unknown id.
const DeviceLimits& findDevicePreset(std::string_view id);

/// Geometry is checked against this one when there is no GPU and the user has named none.
constexpr const char* defaultDevicePreset = "orin-nano";

void to_json(Json& json, const DeviceLimits& limits);
void from_json(const Json& json, DeviceLimits& limits);

} // namespace jetdyno
