#include "tests/support/kernels.h"

#include "core/support/files.h"
#include "core/support/text.h"

#include <stdexcept>

namespace jetdyno {

const EmbeddedFiles& embeddedTestKernels();

namespace test {

std::string copyKernel(const TemporaryFolder& folder, const std::string& name)
{
    for (const auto& [path, text] : embeddedTestKernels()) {
        if (endsWith(path, "/" + name))
            return folder.write(name, std::string(text));
    }
    throw std::runtime_error("there is no " + name);
}

const std::vector<FaultyKernel>& faultyKernels()
{
    static const std::vector<FaultyKernel> all{
        {"faulty.cu", "roundedDown", "grid-undersized", "as if rounded down", "16x16",
         "width / block.x, height / block.y"},
        {"faulty.cu", "noBoundsCheck", "out-of-bounds", "a bounds check may be missing"},
        {"faulty.cu", "wrongPitch", "wrong-pitch", "ignores or misreads a pitch"},
        {"faulty.cu", "noBarrier", "unstable-output", "barrier may be missing", "256"},
        {"faulty.cu",
         "wildPointer",
         "illegal-address",
         "used an illegal address",
         "256",
         "ceil_div(count, block.x)",
         {{"in", "in"}, {"out", "out"}, {"count", "count"}}},
        {"faulty.cu", "spins", "timeout", "still running at its deadline", "256"},
        {"faulty.cu", "skipsPixels", "unwritten-output", "are never written"},
        {"faulty.cu", "readsBeyond", "out-of-bounds", "reads outside its buffers"},
        {"syntax_error.cu", "invert", "compile-error", "error: expected"}};
    return all;
}

} // namespace test
} // namespace jetdyno
