#pragma once

#include "core/host_code/host_program.h"
#include "core/workload/implementation.h"

namespace jetdyno {

/// The arguments of a call, and all that they refer to.
struct BoundCall {
    KernelArguments arguments;
    /// The scratch memory, textures and variables that they need, with no launch.
    GpuImplementation setUp;
};

/// A buffer as a launcher gets it. It can read one that has contents, and no other.
struct LentBuffer {
    std::size_t bytes = 0;
    std::vector<std::byte> contents = {};
    /// It is an input, and kernels write to the launcher's copy of it.
    bool hasChangedCopy = false;
};

/// What a launcher did with one of the buffers that it was given.
struct BufferUse {
    /// How far its copies between the host and the device reach in it.
    std::size_t uploadedBytes = 0;
    std::size_t downloadedBytes = 0;
};

/// What a launcher asked of the GPU in one call.
struct Observation {
    /// Its launches have no text yet. Its uploads and downloads of whole buffers are left to the memory mode.
    GpuImplementation frame;
    std::vector<BufferUse> uses;
    /// The functions and variables of other files, which gave it 0: before its last launch, and after.
    std::vector<std::string> skipped;
    std::vector<std::string> skippedLater;
    /// The symbols of the variables that it writes.
    std::vector<std::string> filledVariables;
    std::size_t streams = 0;

    /// Why it cannot be measured, as in "reads 'weights' on the CPU"; empty if it can.
    std::string problem;
    /// The buffer that the CPU touched, if that is the problem.
    std::optional<std::size_t> touched;
};

/// Whether it clears scratch memory that the launcher allocates, as the driver's new memory mostly is.
bool isAllocation(const Transfer& transfer);
/// What lies unused on each side of such an allocation, so that a check can see a stray access.
std::size_t guardOfAllocation(std::size_t bytes);

/// Calls the program's function. Throws InputError if it does not return in time.
Observation observe(HostProgram& program, const BoundCall& call, const std::vector<LentBuffer>& buffers,
                    double seconds);

} // namespace jetdyno
