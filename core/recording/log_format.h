#pragma once

#include "core/trial/call_kinds.h"

#include <array>
#include <cstddef>
#include <string_view>

/// What jetdyno and the recorder that it preloads into a program tell each other, through the files of one private
/// folder. Both are of one release and run on one machine, so these are plain structures, which may change.
namespace jetdyno::recorder {

constexpr const char* folderVariable = "JETDYNO_RECORDER_FOLDER";
constexpr const char* requestFile = "request";
/// Each process that initialises CUDA writes one file whose name starts so.
constexpr const char* logPrefix = "calls-";
constexpr std::uint64_t logMagic = 0x31'67'6F'6C'6F'6E'79'64;

struct LaunchShape {
    std::array<std::uint32_t, 3> grid{};
    std::array<std::uint32_t, 3> block{};
    std::uint32_t sharedBytes = 0;

    bool operator==(const LaunchShape& other) const
    {
        return grid == other.grid && block == other.block && sharedBytes == other.sharedBytes;
    }
};

/// A template's symbol can take kilobytes, so a request names a kernel by this.
constexpr std::uint64_t symbolHash(std::string_view symbol)
{
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char letter : symbol)
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
    return hash;
}

/// Only `Record` times the GPU's work, which costs the program some microseconds a call.
enum class Task : std::uint32_t { Record, Count, Replay, ChangeShape, ReuseAllocations, TimePinnedCopies };

/// The names of the program's `__device__` variables follow it in its file, each ended by a zero.
struct Request {
    std::uint64_t magic = logMagic;
    Task task = Task::Record;
    /// For `Replay` and `ChangeShape`: which launches are meant.
    std::uint64_t kernel = 0;
    LaunchShape shape = {};
    LaunchShape newShape = {};
};

/// A log is this header, an area of definitions, and an area of calls. The process maps it into its memory, so what it
/// has written outlives a crash.
struct LogHeader {
    std::uint64_t magic = logMagic;
    std::uint64_t process = 0;
    std::uint64_t definitionBytes = 0;
    /// All that have begun, kept or not.
    std::uint64_t calls = 0;
    /// Those that found the disk full.
    std::uint64_t lostCalls = 0;
};

/// Times are nanoseconds of CLOCK_MONOTONIC, but for the GPU's, which are on a clock of their own.
struct LoggedCall {
    std::int64_t startNs = 0;
    /// 0 until it has returned.
    std::int64_t endNs = 0;
    /// From the events around it.
    std::int64_t gpuStartNs = 0;
    std::uint32_t gpuTicks = 0;
    /// What the recorder took, before and after the call; and of that, what the first event took.
    std::uint32_t recorderNs = 0;
    /// For a launch, the most that its kernel can reach; 0 if unknown.
    std::uint64_t bytes = 0;
    /// For a copy, the address on the host.
    std::uint64_t hostAddress = 0;
    std::uint32_t gridX = 0;
    std::uint32_t sharedBytes = 0;
    std::uint32_t eventNs = 0;
    std::array<std::uint16_t, 2> gridYZ{};
    std::array<std::uint16_t, 3> block{};
    /// The ids of definitions, from 1; 0 for none.
    std::uint16_t function = 0;
    std::uint16_t site = 0;
    std::uint16_t kernel = 0;
    std::uint16_t status = 0;
    std::uint16_t thread = 0;
    /// 0 is the legacy default stream.
    std::uint16_t stream = 0;
    CallKind kind = CallKind::Other;
    CopyDirection direction = CopyDirection::None;
    MemoryKind memory = MemoryKind::None;
    /// Which GPU clock timed it, from 1; 0 if none did.
    std::uint8_t clock = 0;
    /// It only added work to a graph.
    std::uint8_t isCaptured = 0;
    /// `gpuTicks` are microseconds rather than nanoseconds.
    std::uint8_t isLong = 0;
};
static_assert(sizeof(LoggedCall) == 88);

/// The first calls are kept for good, and the rest in a ring, so that a log is bounded however long its process runs.
constexpr std::uint64_t keptFirstCalls = 50'000;
constexpr std::uint64_t keptLastCalls = 1'000'000;

constexpr std::size_t definitionsOffset = 4096;
constexpr std::size_t mostDefinitionBytes = std::size_t{8} << 20U;
constexpr std::size_t callsOffset = definitionsOffset + mostDefinitionBytes;
constexpr std::size_t mostLogBytes = callsOffset + (keptFirstCalls + keptLastCalls) * sizeof(LoggedCall);

constexpr std::size_t offsetOfCall(std::uint64_t number)
{
    const std::uint64_t slot =
        number < keptFirstCalls ? number : keptFirstCalls + (number - keptFirstCalls) % keptLastCalls;
    return callsOffset + slot * sizeof(LoggedCall);
}

/// A `Function` is one of the driver's, a `Binary` a file of the process, and an `Error` has its code for an id. Each
/// of those and a `Variable` holds only its name. A `Site` holds StackFrames, the innermost first.
enum class Defines : std::uint16_t { Function, Kernel, Binary, Site, Error, Variable, CopyTiming };

/// Its content follows it, padded to 8 bytes.
struct Definition {
    Defines type = Defines::Function;
    std::uint16_t id = 0;
    std::uint32_t bytes = 0;
};

/// Its symbol follows it.
struct LoggedKernel {
    std::uint64_t launches = 0;
    std::int32_t registers = 0;
    std::int32_t sharedBytes = 0;
    std::int32_t localBytes = 0;
    std::int32_t mostThreads = 0;
    /// The architectures that its PTX was written for and that it runs as, such as 52 and 87.
    std::int32_t ptxVersion = 0;
    std::int32_t binaryVersion = 0;
};

struct StackFrame {
    std::uint64_t binary = 0;
    /// As that file's symbols have it.
    std::uint64_t address = 0;
};

/// One of the program's copies, repeated as it is and with pinned memory on the host's side.
struct LoggedCopyTiming {
    static constexpr std::size_t rounds = 9;

    std::uint64_t bytes = 0;
    std::uint64_t isUpload = 0;
    std::array<std::int64_t, rounds> pageableNs{};
    std::array<std::int64_t, rounds> pinnedNs{};
};

} // namespace jetdyno::recorder
