#pragma once

#include <cstddef>

namespace jetdyno::bench {

/// On the GPU, for an 8-bit gray image and an array of structures.
struct CubSelection {
    const unsigned char* pixels;
    unsigned width;
    int count;
    unsigned threshold;
    void* records;
    int* selected;
};

/// With no scratch memory it only sets `scratchBytes`. Returns CUDA's status.
int selectWithCub(const CubSelection& task, void* scratch, std::size_t& scratchBytes, void* stream);

} // namespace jetdyno::bench
