#include "core/code/nvcc.h"
#include "core/host_code/host_program.h"
#include "core/support/files.h"

#include <fmt/core.h>
#include <unistd.h>

namespace jetdyno {

const EmbeddedFiles& embeddedHostCode();

namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

Command operator+(Command left, const Command& right)
{
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

/// In English, since its messages are read here.
ProgramResult runTool(const Command& command)
{
    return runProgram(Command{"/usr/bin/env", "LC_ALL=C"} + command, ChildProcess::Role::UsersTool, 600);
}

void requireSuccess(const ProgramResult& result)
{
    KernelBuild build;
    build.log = result.output;
    build.problem = collapseWhitespace(result.output).substr(0, 300);
    if (result.status != 0)
        throw InputError(doesNotCompile + firstErrorOf(build));
}

std::string textAround(const KernelSource& source, const HostFunction& function)
{
    std::string members;
    std::string calls;
    // A name may be a macro of the system's headers.
    for (const std::string& name : function.memberNames) {
        members += fmt::format("#ifndef {0}\nJETDYNO_MEMBER({0})\n#endif\n", name);
        calls += fmt::format("#ifndef {0}\nmember_{0}<Type, Levels>(0);\n#endif\n", name);
    }
    std::string pointer = "static const auto jetdynoFunction = " + function.address + ";";
    for (auto scope = function.scopes.rbegin(); scope != function.scopes.rend(); ++scope)
        pointer = fmt::format("namespace {} {{ {} }}", *scope, pointer);
    std::string variables;
    for (const std::string& name : function.variables)
        variables += "jetdyno_host::describeVariable(&" + name + "); ";
    return fmt::format(R"({0}
namespace jetdyno_host {{
{1}template <class Type, int Levels> void describeMembers() {{
{2}}}
}}
#define main jetdynoUnusedMain
{3}
#line 1 "jetdyno's call"
{4}
extern "C" void jetdynoDescribe() {{ jetdyno_host::describeFunction({5}); {6}}}
extern "C" void jetdynoCall(void** jetdynoValues) {{ jetdyno_host::call({5}, jetdynoValues); }}
)",
                       embeddedHostCode().at("describe.cuh"), members, calls, source.textWithDefines(), pointer,
                       join(function.scopes + Tokens{"jetdynoFunction"}, "::"), variables);
}

/// Makes `name` in the cache unless it is there. Other processes may be doing the same.
fs::path cached(const std::string& name, const std::function<void(const fs::path&)>& make)
{
    static const ScratchFolder withoutHome;
    std::error_code error;
    fs::path parent = cacheFolder() / "host-code";
    if (cacheFolder().empty() || (fs::create_directories(parent, error), ::access(parent.c_str(), W_OK) != 0))
        parent = withoutHome / "";
    fs::path folder = parent / name;
    const auto now = fs::file_time_type::clock::now();
    if (fs::last_write_time(folder, now, error); !error)
        return folder;
    // Every edit of a file leaves one behind.
    for (const fs::directory_entry& old : fs::directory_iterator(parent, error)) {
        if (const auto used = old.last_write_time(error); !error && used < now - std::chrono::hours(72))
            fs::remove_all(old, error);
    }
    const fs::path draft = parent / fmt::format("{}.{}", name, ::getpid());
    fs::create_directories(draft, error);
    try {
        make(draft);
    } catch (const InputError&) {
        fs::remove_all(draft, error);
        throw;
    }
    fs::rename(draft, folder, error);
    fs::remove_all(draft, error);
    return folder;
}

std::string requireNvcc()
{
    std::string nvcc = findNvcc();
    if (nvcc.empty())
        throw InputError("that needs nvcc, which was not found; install the CUDA toolkit's compiler");
    return nvcc;
}

std::string identityOf(const std::string& program)
{
    std::error_code ignored;
    return fmt::format("{} {}", program, fs::last_write_time(program, ignored).time_since_epoch().count());
}

/// With the first of these architectures that nvcc knows, unless the command names one.
void runNvcc(const Command& command, const Tokens& architectures)
{
    const bool namesOne = anyOf(command, [](const std::string& word) {
        return startsWith(word, "-arch") || startsWith(word, "-gencode") || startsWith(word, "--gpu-arch");
    });
    ProgramResult result = namesOne ? runTool(command) : ProgramResult{1, "nvcc fatal"};
    for (auto each = architectures.begin();
         each != architectures.end() && !namesOne && contains(result.output, "nvcc fatal"); ++each)
        result = runTool(command + Command{"-arch=" + *each});
    requireSuccess(result);
}

bool isForLinker(const std::string& flag)
{
    return startsWith(flag, "-l") ? flag != "-lineinfo" : startsWith(flag, "-L");
}

void compile(const std::string& nvcc, const KernelSource& source, const std::string& text, const ScratchFolder& work)
{
    const bool isCuda = !endsWith(source.file, ".cpp") && !endsWith(source.file, ".cc");
    const std::string path = work / (isCuda ? "code.cu" : "code.cpp");
    writeFile(path, text);
    writeFile(work / "code.ptx", "");
    const Command flags = filtered(flagsForNvcc(source), [](const std::string& flag) {
        return !isForLinker(flag) && !contains(flag, "c++11") && !startsWith(flag, "-O") &&
               !contains(flag, "default-stream") && flag != "per-thread";
    });
    const Command command = Command{nvcc,     "-c",         "-O3",     "-w", "-Xcompiler",    "-fPIC,-fopenmp",
                                    "--keep", "--keep-dir", work / "", "-o", work / "code.o", path} +
                            flags;
    // Only the host's code is used, but the device's must compile, which it best does for a new GPU.
    runNvcc(command, {"compute_90", "compute_87", "compute_72"});
}

void link(const KernelSource& source, const fs::path& runtime, const ScratchFolder& work, const fs::path& folder)
{
    const std::string compiler = findOnPath("g++");
    if (compiler.empty())
        throw InputError("its host code needs g++, which was not found");
    const Command command =
        Command{compiler,           "-fopenmp", "-Wl,--no-demangle,-Bsymbolic", work / "code.o", runtime,
                work / "missing.s", "-ldl"} +
        filtered(source.flags, isForLinker);
    std::vector<std::string> missing;
    const auto linkProgram = [&] {
        std::string text = ".section .note.GNU-stack,\"\"\n.bss\n.balign 65536\n";
        for (const std::string& symbol : Tokens{"jetdynoMissing"} + missing + Tokens{"jetdynoMissingEnd"})
            text += fmt::format(".globl {0}\n.hidden {0}\n{0}: .zero {1}\n", symbol,
                                symbol == "jetdynoMissing" ? 0 : missingSymbolBytes);
        writeFile(work / "missing.s", text);
        return runTool(command + Command{work / "start.s", "-o", folder / "program"});
    };
    writeFile(work / "start.s",
              ".section .note.GNU-stack,\"\"\n.section .preinit_array,\"aw\"\n.balign 8\n.quad jetdynoStart\n");
    ProgramResult result = linkProgram();
    for (const std::string& line : split(result.output, '\n')) {
        if (contains(line, "undefined reference"))
            addOnce(missing, split(line.substr(line.rfind('`') + 1), '\'').front());
    }
    requireSuccess(missing.empty() ? result : linkProgram());
    requireSuccess(runTool(command + Command{"-shared", "-o", folder / "library.so"}));
    writeFile(folder / "missing", join(missing, "\n"));
}

} // namespace

fs::path buildHostProgram(const KernelSource& source, const HostFunction& function)
{
    const std::string nvcc = requireNvcc();
    const std::string runtime(embeddedHostCode().at("runtime.h"));
    const std::string program(embeddedHostCode().at("program.cpp"));
    const std::string tools = identityOf(nvcc) + runtime + program;
    const std::string text = textAround(source, function);
    return cached(digestOf(tools + text + dump(source.flags)), [&](const fs::path& folder) {
        const ScratchFolder work;
        compile(nvcc, source, text, work);
        const fs::path built = cached(digestOf(tools), [&](const fs::path& place) {
            writeFile(work / "runtime.h", runtime);
            writeFile(work / "program.cpp", program);
            requireSuccess(runTool(
                {nvcc, "-c", "-w", "-Xcompiler", "-fPIC,-fopenmp", "-o", work / "runtime.o", work / "program.cpp"}));
            writeFile(place / "runtime.o", readFile(work / "runtime.o"));
        });
        link(source, built / "runtime.o", work, folder);
        writeFile(folder / "code.ptx", readFile(work / "code.ptx"));
    });
}

fs::path buildWholeProgram(const KernelSource& source)
{
    const std::string nvcc = requireNvcc();
    const std::string text = source.textWithDefines();
    const auto make = [&](const fs::path& folder) {
        const ScratchFolder work;
        writeFile(work / "code.cu", text);
        // Before CUDA 11.6 there is no "native", and the driver compiles this PTX for any Jetson.
        runNvcc(Command{nvcc, "-O3", "-g", "-lineinfo", "-Xcompiler", "-fopenmp", "-o", work / "program",
                        work / "code.cu"} +
                    flagsForNvcc(source),
                {"native", "compute_53"});
        writeFile(folder / "program", readFile(work / "program"));
        std::error_code ignored;
        fs::permissions(folder / "program", fs::perms::owner_all, ignored);
    };
    return cached(digestOf("main " + identityOf(nvcc) + text + dump(source.flags)), make) / "program";
}

} // namespace jetdyno
