#include "kernels/backends/cuda/compiler.h"

#include "core/support/files.h"

#include <fmt/core.h>

#include <filesystem>

namespace jetdyno::cuda {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> nvrtcCandidates(int driverMajor)
{
    if (const std::string chosen = environmentValue("JETDYNO_NVRTC"); !chosen.empty())
        return {chosen};
    std::vector<std::string> versions{".13", ".12", ".11.2", ".11.1", ".11.0", ".10.2", ""};
    // A driver cannot load code from a later major release.
    std::stable_partition(versions.begin(), versions.end(), [&](const std::string& version) {
        return !version.empty() && (driverMajor == 0 || std::stoi(version.substr(1)) <= driverMajor);
    });
    std::vector<std::string> folders{"", "/usr/local/cuda/lib64/"};
    // The cuda-nvrtc package alone makes a folder such as cuda-12.6, but no link named cuda.
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator("/usr/local", ignored)) {
        if (startsWith(entry.path().filename().string(), "cuda-"))
            folders.push_back(entry.path().string() + "/lib64/");
    }
    if (const std::string toolkit = environmentValue("CUDA_PATH"); !toolkit.empty())
        folders.insert(folders.begin() + 1, toolkit + "/lib64/");

    std::vector<std::string> candidates;
    for (const std::string& version : versions) {
        for (const std::string& folder : folders)
            candidates.push_back(fmt::format("{}libnvrtc.so{}", folder, version));
    }
    return candidates;
}

/// NVRTC later loads its builtins by bare name, which fails when its folder is not on the loader's path. The loader
/// also takes a library that is loaded already, if its soname is that name.
void preloadBuiltins(const fs::path& nvrtc, const std::string& version)
{
    const std::string plainName = "libnvrtc-builtins.so";
    const std::string soname = plainName + "." + version;
    const fs::path builtins = nvrtc.parent_path() / soname;
    const char* const problem = "NVRTC's builtins cannot be loaded";
    std::error_code ignored;
    if (!fs::exists(builtins, ignored))
        return;
    if (std::stoi(version) > 10) {
        const SharedLibrary loaded({builtins}, problem);
        return;
    }
    // 10.2 asks for the name without a version, so a temporary copy with that soname is loaded.
    std::string image = readFile(builtins);
    if (const std::size_t at = image.find(soname + '\0'); at != std::string::npos)
        image[at + plainName.size()] = '\0';
    const ScratchFolder folder;
    writeFile(folder / plainName, image);
    const SharedLibrary loaded({folder / plainName}, problem);
}

} // namespace

Architecture parseArchitecture(const std::string& name)
{
    const std::vector<std::string> parts = split(name, '_');
    const auto number = parseInteger(parts.back());
    if (parts.size() != 2 || !number || (parts[0] != "sm" && parts[0] != "compute"))
        throw InputError("'{}' is not a GPU architecture such as sm_87 or compute_62", name);
    return {static_cast<int>(*number), parts[0] == "sm"};
}

CompileTask::CompileTask(const SourceFiles& files, const KernelSource& kernel, Architecture target)
    : fileName(kernel.file), text(files.at(kernel.file)), options{"--gpu-architecture=" + target.name(), "--std=c++14"},
      architecture(target)
{
    for (const auto& [name, content] : files) {
        if (fs::path(name).extension() == ".cuh")
            headers.emplace(name, content);
    }
    for (const auto& [name, value] : kernel.defines)
        options.push_back(fmt::format("-D{}={}", name, value));
}

Compiler::Compiler(int driverMajor)
    : m_library(nvrtcCandidates(driverMajor),
                "NVRTC was not found; install the CUDA toolkit, or just its cuda-nvrtc package")
{
    preloadBuiltins(m_library.name(), version());
}

template <class... Arguments>
void Compiler::call(const char* symbol, Arguments... arguments) const
{
    if (const int status = m_library.require<int(Arguments...)>(symbol)(arguments...); status != 0)
        throw Error(
            fmt::format("{} failed: {}", symbol, m_library.require<const char*(int)>("nvrtcGetErrorString")(status)));
}

std::string Compiler::version() const
{
    int major = 0;
    int minor = 0;
    call("nvrtcVersion", &major, &minor);
    return fmt::format("{}.{}", major, minor);
}

bool Compiler::isAtLeast(int major, int minor) const
{
    std::pair<int, int> own;
    call("nvrtcVersion", &own.first, &own.second);
    return own >= std::pair(major, minor);
}

Architecture Compiler::architectureFor(int computeMajor, int computeMinor) const
{
    const int wanted = computeMajor * 10 + computeMinor;
    // Before 11.2 NVRTC cannot list its targets; 10.2 gives only PTX anyway.
    if (m_library.find<void()>("nvrtcGetNumSupportedArchs") == nullptr)
        return {std::min(wanted, 75), false};

    int count = 0;
    call("nvrtcGetNumSupportedArchs", &count);
    std::vector<int> known(static_cast<std::size_t>(count));
    call("nvrtcGetSupportedArchs", known.data());
    int best = 0;
    for (const int number : known)
        best = number <= wanted ? std::max(best, number) : best;
    if (best == 0) {
        throw Error(
            fmt::format("NVRTC {} cannot compile for this GPU (compute capability {}.{}); install an older toolkit",
                        version(), computeMajor, computeMinor));
    }
    return {best, best == wanted};
}

std::string Compiler::fetch(void* program, const char* sizeSymbol, const char* dataSymbol) const
{
    std::size_t size = 0;
    call(sizeSymbol, program, &size);
    std::string data(size, '\0');
    call(dataSymbol, program, data.data());
    return data;
}

std::string Compiler::compile(const CompileTask& task) const
{
    const KernelBuild result = build(task);
    if (!result.problem.empty())
        throw Error(fmt::format("{} does not compile for {} ({}):\n{}", task.fileName, result.target, result.problem,
                                result.log));
    return task.architecture.isNative ? result.nativeCode : result.ptx;
}

KernelBuild Compiler::build(const CompileTask& task) const
{
    std::vector<const char*> headerNames;
    std::vector<const char*> headerTexts;
    for (const auto& [name, text] : task.headers) {
        headerNames.push_back(name.c_str());
        headerTexts.push_back(text.c_str());
    }
    std::vector<const char*> options(task.options.size());
    std::transform(task.options.begin(), task.options.end(), options.begin(),
                   [](const std::string& option) { return option.c_str(); });
    void* program = nullptr;
    call("nvrtcCreateProgram", &program, task.text.c_str(), task.fileName.c_str(), static_cast<int>(headerNames.size()),
         headerTexts.data(), headerNames.data());
    const std::unique_ptr<void*, int (*)(void**)> owner(&program,
                                                        m_library.require<int(void**)>("nvrtcDestroyProgram"));

    KernelBuild result;
    result.compiler = "NVRTC " + version();
    result.target = task.architecture.name();
    try {
        for (const std::string& entry : task.entries)
            call("nvrtcAddNameExpression", program, ("&" + entry).c_str());
        call("nvrtcCompileProgram", program, static_cast<int>(options.size()), options.data());
        for (const std::string& entry : task.entries) {
            const char* lowered = "";
            call("nvrtcGetLoweredName", program, ("&" + entry).c_str(), &lowered);
            result.entries[entry] = lowered;
        }
        result.ptx = fetchText(program, "nvrtcGetPTXSize", "nvrtcGetPTX");
        result.nativeCode = task.architecture.isNative ? fetch(program, "nvrtcGetCUBINSize", "nvrtcGetCUBIN") : "";
    } catch (const Error& error) {
        result.problem = error.what();
    }
    result.log = fetchText(program, "nvrtcGetProgramLogSize", "nvrtcGetProgramLog");
    return result;
}

std::string Compiler::fetchText(void* program, const char* sizeSymbol, const char* dataSymbol) const
{
    std::string text = fetch(program, sizeSymbol, dataSymbol);
    text.resize(text.size() - (!text.empty() && text.back() == '\0' ? 1 : 0));
    return text;
}

} // namespace jetdyno::cuda
