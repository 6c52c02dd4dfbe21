#pragma once

#include "core/measure/trial.h"
#include "core/own/values.h"
#include "core/workload/job.h"

namespace jetdyno {

/// A buffer of an exported project, and the file that goes with it.
struct ProjectFile {
    std::string stem;
    /// Within the inputs or the output.
    std::size_t offset = 0;
    std::size_t pitch = 0;
    /// Of an output, only the shape counts.
    Values values;
};

struct ProjectData {
    std::vector<ProjectFile> inputs;
    std::vector<ProjectFile> updated;
    /// The main one first.
    std::vector<ProjectFile> outputs;
    std::string digest;
};

ProjectData projectDataFor(const Job& job, const Trial& trial, const ImageSet& inputs);

} // namespace jetdyno
