#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// The part of the CUDA driver's binary interface that we use, declared here so that building needs no toolkit.
/// A test compares the numbers with cuda.h.
namespace jetdyno::cuda {

using Status = int;
using DevicePointer = std::uint64_t;
using ContextHandle = struct ContextTag*;
using ModuleHandle = struct ModuleTag*;
using FunctionHandle = struct FunctionTag*;
using StreamHandle = struct StreamTag*;
using EventHandle = struct EventTag*;
using LinkHandle = struct LinkTag*;
using ArrayHandle = struct ArrayTag*;
using GraphHandle = struct GraphTag*;
using ExecutableGraphHandle = struct ExecutableGraphTag*;

enum class DeviceAttribute {
    SharedPerBlock = 8,
    RegistersPerBlock = 12,
    Multiprocessors = 16,
    Integrated = 18,
    CanMapHostMemory = 19,
    L2Bytes = 38,
    ThreadsPerSm = 39,
    ComputeMajor = 75,
    ComputeMinor = 76,
    SharedPerSm = 81,
    RegistersPerSm = 82,
    ManagedMemory = 83,
    ConcurrentManagedAccess = 89,
    HostRegisterSupported = 99,
    BlocksPerSm = 106,
    SharedReserved = 111,
};

enum class FunctionAttribute {
    MostThreads = 0,
    SharedBytes = 1,
    LocalBytes = 3,
    Registers = 4,
    MostDynamicSharedBytes = 8
};
enum class Attach : unsigned { Global = 1, Host = 2 };

constexpr unsigned contextSpinsWhileWaiting = 0x01;
constexpr unsigned contextMapsHostMemory = 0x08;
constexpr unsigned hostMemoryIsMapped = 0x02;
constexpr unsigned streamIsNonBlocking = 0x01;
constexpr int linkInputIsPtx = 1;
constexpr int cpuAsDevice = -1;

constexpr int captureIsThreadLocal = 1;

/// CUDA_MEMCPY2D.
struct StridedCopy {
    struct Side {
        std::size_t x = 0;
        std::size_t y = 0;
        int memoryType = 0;
        const void* host = nullptr;
        DevicePointer device = 0;
        ArrayHandle array = nullptr;
        std::size_t pitch = 0;
    };

    static Side onHost(const void* host, std::size_t pitch) { return {0, 0, 1, host, 0, nullptr, pitch}; }
    static Side onDevice(DevicePointer device, std::size_t pitch) { return {0, 0, 2, nullptr, device, nullptr, pitch}; }
    static Side inArray(ArrayHandle array) { return {0, 0, 3, nullptr, 0, array, 0}; }

    Side from;
    Side to;
    std::size_t pieceBytes = 0;
    std::size_t pieces = 0;
};
constexpr std::size_t widestPitch = 0x7FFFFFFF;

/// CUDA_ARRAY3D_DESCRIPTOR.
struct ArrayShape {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t depth = 0;
    int format = 0;
    unsigned channels = 0;
    unsigned flags = 0;
};
constexpr unsigned arrayAllowsSurfaces = 0x02;

/// CUDA_RESOURCE_DESC.
struct TextureResource {
    enum Kind { Array = 0, Linear = 2, Pitched = 3 };

    Kind kind = Array;
    /// An array's handle, or an address.
    std::uint64_t memory = 0;
    int format = 0;
    unsigned channels = 0;
    /// For linear memory, its bytes.
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t pitch = 0;
    std::array<std::uint64_t, 12> reserved{};
};

/// CUDA_TEXTURE_DESC.
struct TextureSampling {
    static constexpr unsigned readsIntegers = 0x01;
    static constexpr unsigned normalisesCoordinates = 0x02;

    std::array<int, 3> addressModes{};
    int interpolates = 0;
    unsigned flags = 0;
    std::array<int, 21> rest{};
};

} // namespace jetdyno::cuda
