#pragma once

#include "kernels/backends/cuda/device_sources.h"
#include "kernels/backends/cuda/shared_library.h"

namespace jetdyno::cuda {

/// What to compile for: native code ("sm_87"), or PTX that the driver finishes ("compute_62").
struct Architecture {
    int number = 0;
    bool isNative = false;

    std::string name() const { return (isNative ? "sm_" : "compute_") + std::to_string(number); }
};

/// Throws InputError.
Architecture parseArchitecture(const std::string& name);

/// Everything that decides a compiler's output.
struct CompileTask {
    std::string fileName;
    std::string text;
    SourceFiles headers;
    std::vector<std::string> options;
    Architecture architecture;
    /// "blur<3>", for each kernel whose name may be mangled.
    std::vector<std::string> entries;

    CompileTask(const SourceFiles& files, const KernelSource& kernel, Architecture target);
};

/// NVRTC, from the toolkit or from the library that JETDYNO_NVRTC names. It needs no GPU.
class Compiler {
public:
    /// Prefers the release that matches `driverMajor`. Throws Error if there is none.
    explicit Compiler(int driverMajor = 0);

    /// "13.0".
    std::string version() const;
    bool isAtLeast(int major, int minor) const;

    /// Native code for the GPU if this release knows it, and otherwise the newest PTX that the GPU runs.
    Architecture architectureFor(int computeMajor, int computeMinor) const;

    /// Returns native code or PTX. Throws Error with the compiler's messages.
    std::string compile(const CompileTask& task) const;
    /// What goes wrong with the source is in the result.
    KernelBuild build(const CompileTask& task) const;

private:
    template <class... Arguments>
    void call(const char* symbol, Arguments... arguments) const;
    std::string fetch(void* program, const char* sizeSymbol, const char* dataSymbol) const;

    /// Like fetch(), but without the terminating NUL.
    std::string fetchText(void* program, const char* sizeSymbol, const char* dataSymbol) const;

    SharedLibrary m_library;
};

} // namespace jetdyno::cuda
