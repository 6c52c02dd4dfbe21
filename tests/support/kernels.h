#pragma once

#include "tests/support/process.h"

#include <map>
#include <vector>

namespace jetdyno::test {

/// Writes one of the examples or of the faulty kernels into the folder, and returns its path there.
std::string copyKernel(const TemporaryFolder& folder, const std::string& name);

constexpr const char* invertSource =
    R"(__global__ void invert(const unsigned char* in, unsigned char* out, int width, int height)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = 255 - in[y * width + x];
}
)";

/// A kernel with a classic mistake, and what must be said of it.
struct FaultyKernel {
    std::string file;
    std::string kernel;
    std::string id;
    std::string words;
    /// What the user has to give before the fault is held against a bare kernel.
    std::string ownBlock = "16x16";
    std::string gridFormula = {};
    std::map<std::string, std::string> arguments = {};
};

/// Those that the stand-in can run too. The spin needs a short deadline.
const std::vector<FaultyKernel>& faultyKernels();

} // namespace jetdyno::test
