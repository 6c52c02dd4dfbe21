#pragma once

#include "core/code/source_outline.h"
#include "core/trial/trial.h"
#include "core/workload/subject.h"
#include "core/workload/values.h"

namespace jetdyno {

/// A buffer of an exported project, and the file that goes with it.
struct ProjectFile {
    std::string stem;
    /// Within the inputs or the output.
    std::size_t offset = 0;
    std::size_t pitch = 0;
    /// For an output, only the shape of these values matters.
    Values values;
};

struct ProjectData {
    std::vector<ProjectFile> inputs;
    std::vector<ProjectFile> updated;
    /// The main one first.
    std::vector<ProjectFile> outputs;
    std::string digest;
};

ProjectData projectDataFor(const Subject& subject, const Trial& trial, const ImageSet& inputs);

/// The host code that launches these rows of a subject, on `readMemory`, `writtenMemory` and `onStream`.
std::string launchText(const Subject& subject, const Config& config, const SourceOutline& outline, RowRange rows,
                       const std::string& indent);

/// As C++ in that host code: a place in device memory, and bytes that turn into whatever type is wanted.
std::string addressText(BufferAddress address, const GpuImplementation& frame, const FrameLayout& layout);
std::string bytesText(const KernelArgument& value, const GpuImplementation& frame, const FrameLayout& layout);
/// The host code for the transfers and the textures that are due at that time; for `InFrame`, after so many launches.
std::vector<std::string> transferLines(Transfer::When when, const GpuImplementation& frame, const FrameLayout& layout,
                                       std::size_t afterLaunches = 0);

} // namespace jetdyno
