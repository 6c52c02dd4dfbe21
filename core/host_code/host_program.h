#pragma once

#include "core/code/kernel_source.h"
#include "core/code/source_outline.h"
#include "core/support/json_support.h"

#include <filesystem>
#include <mutex>

namespace jetdyno {

/// One function of a user's file, and what else the compiler is to be asked about.
struct HostFunction {
    /// As in its Signature.
    Tokens scopes;
    std::string address;
    Tokens variables = {};
    Tokens memberNames = {};
};

HostFunction hostFunctionOf(const Signature& signature, const SourceOutline& outline);

void to_json(Json& json, const HostFunction& function);
void from_json(const Json& json, HostFunction& function);

/// What the program said in one run: the lines that resources/host_code writes.
struct HostRun {
    std::vector<Json> events;
    bool hasReturned = false;
    /// How it ended otherwise, with the last that it printed.
    std::string ending;
};

/// A user's file, built with nvcc around one of its functions, on a runtime that only takes notes. It needs no GPU. Any
/// thread may use it, and each function throws InputError.
class HostProgram {
public:
    /// From memory, else from the cache folder, else from the compiler. It lives as long as the process.
    static HostProgram& of(const KernelSource& source, const HostFunction& function);

    /// Both run it in a child process, in a folder of its own. Asking again costs nothing.
    const HostRun& describe() { return run({}, 60); }
    const HostRun& run(const std::string& request, double seconds);
    /// The function or variable that a "missing" event is about.
    const std::string& missingSymbol(std::size_t offset) const;

    /// Calls the function in this process, with a pointer to each argument.
    void callHere(void** arguments);
    /// Gives the function's OpenMP team so many threads, on the cores that the caller's own team has.
    void useThreads(int threads);

private:
    void* symbolHere(const char* name);

    std::filesystem::path m_folder;
    std::string m_kernelLines;
    std::vector<std::string> m_missing;
    std::mutex m_mutex;
    std::map<std::string, HostRun> m_runs;
    void* m_library = nullptr;
    void (*m_call)(void**) = nullptr;
};

/// The bytes that stand in for each function or variable that the file does not define: whole pages on any board.
constexpr std::size_t missingSymbolBytes = 65536;

/// The folder of the built program, which holds `program`, `library.so`, `code.ptx` and `missing`.
std::filesystem::path buildHostProgram(const KernelSource& source, const HostFunction& function);

/// The file as a program of its own, with its own main and the real runtime.
std::filesystem::path buildWholeProgram(const KernelSource& source);

} // namespace jetdyno
