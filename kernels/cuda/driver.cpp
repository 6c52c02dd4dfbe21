#include "kernels/cuda/driver.h"

#include "core/support/text.h"

#include <fmt/core.h>

namespace jetdyno::cuda {
namespace {

SharedLibrary openDriver()
{
    const std::string chosen = environmentValue("JETDYNO_CUDA_DRIVER");
    return {{chosen.empty() ? "libcuda.so.1" : chosen}, "no NVIDIA driver was found"};
}

} // namespace

Driver::Driver() : m_library(openDriver()) {}

void throwDriverError(const SharedLibrary& library, const char* symbol, Status status, const char* file, int line)
{
    const auto lookUp = [&](const char* describer) -> std::string {
        const char* text = nullptr;
        const auto describe = library.find<Status(Status, const char**)>(describer);
        return describe != nullptr && describe(status, &text) == 0 ? text : fmt::format("error {}", status);
    };
    throw Error(fmt::format("{} failed: {} ({}, at {}:{})", symbol, lookUp("cuGetErrorString"),
                            lookUp("cuGetErrorName"), split(file, '/').back(), line));
}

} // namespace jetdyno::cuda
