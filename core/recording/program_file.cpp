#include "core/recording/program_file.h"

#include "core/support/child_process.h"
#include "core/support/files.h"
#include "core/support/lists.h"
#include "core/user_kernel/kernel_call.h"
#include "core/user_kernel/kernel_files.h"

#include <elf.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstring>
#include <set>

namespace jetdyno {
namespace {

namespace fs = std::filesystem;

/// Zeros where the file ends before it.
template <class Value>
Value readAt(const std::string& path, std::uint64_t offset)
{
    Value value{};
    const std::string bytes = readFilePart(path, offset, sizeof(value));
    std::memcpy(&value, bytes.data(), bytes.size() == sizeof(value) ? sizeof(value) : 0);
    return value;
}

bool isElf(const Elf64_Ehdr& header)
{
    return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
}

/// By name; none for what is no ELF file or cannot be read.
std::map<std::string, Elf64_Shdr> sectionsOf(const std::string& path)
{
    std::map<std::string, Elf64_Shdr> sections;
    const auto header =
        isRegularFile(path) && ::access(path.c_str(), R_OK) == 0 ? readAt<Elf64_Ehdr>(path, 0) : Elf64_Ehdr{};
    const auto sectionAt = [&](std::uint64_t index) {
        return readAt<Elf64_Shdr>(path, header.e_shoff + index * header.e_shentsize);
    };
    for (std::uint64_t index = 0; isElf(header) && index < header.e_shnum; ++index) {
        const Elf64_Shdr section = sectionAt(index);
        const std::string name = readFilePart(path, sectionAt(header.e_shstrndx).sh_offset + section.sh_name, 32);
        sections[name.substr(0, name.find('\0'))] = section;
    }
    return sections;
}

void requirePreloadable(const std::string& path, const std::string& name)
{
    struct stat status {};
    ::stat(path.c_str(), &status);
    if ((status.st_mode & (S_ISUID | S_ISGID)) != 0 || ::getxattr(path.c_str(), "security.capability", nullptr, 0) > 0)
        throw InputError("'{}' is setuid, setgid or has capabilities, so the system lets no library be preloaded into "
                         "it; record a plain copy of it",
                         name);
    const auto header = readAt<Elf64_Ehdr>(path, 0);
    if (!isElf(header))
        return;
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != readAt<Elf64_Ehdr>("/proc/self/exe", 0).e_machine)
        throw InputError("'{}' is built for another processor; --host records a program on a board", name);
    for (std::uint64_t index = 0; index < header.e_phnum; ++index) {
        if (readAt<Elf64_Phdr>(path, header.e_phoff + index * header.e_phentsize).p_type == PT_INTERP)
            return;
    }
    throw InputError("'{}' is statically linked, so no library can be preloaded into it; link it without -static "
                     "(a static CUDA runtime is fine)",
                     name);
}

bool isExecutable(const fs::path& path)
{
    return isRegularFile(path) && ::access(path.c_str(), X_OK) == 0;
}

std::string findFile(const Program& program)
{
    const std::string& name = program.command.front();
    const fs::path inFolder = program.folder / fs::path(name);
    if (!contains(name, "/")) {
        const auto own = program.environment.find("PATH");
        for (const std::string& folder :
             split(own != program.environment.end() ? own->second : environmentValue("PATH"), ':')) {
            if (const fs::path path = program.folder / fs::path(folder) / name; isExecutable(path))
                return path;
        }
        throw InputError("there is no program '{}' on the path{}", name,
                         isRegularFile(inFolder) ? "; for the one in this folder, write ./" + name : "");
    }
    if (std::error_code ignored; !fs::exists(inFolder, ignored))
        throw InputError("there is no program '{}'{}", name, name.front() == '/' ? "" : " in " + program.folder);
    if (!isExecutable(inFolder))
        throw InputError("'{}' is {}", name, isRegularFile(inFolder) ? "not executable; see chmod +x" : "not a file");
    return inFolder;
}

std::string buildMainOf(const std::string& path)
{
    const KernelPackage package = readPackage(path, readBinding(path));
    const SourceOutline outline(package.text, usualDefines(package.binding));
    if (!isAmong("main", outline.code()))
        throw InputError("'{}' has no main, so it is no program; `run` measures its kernel",
                         fs::path(path).filename().string());
    try {
        return buildWholeProgram(sourceOf(package, usualDefines(package.binding)));
    } catch (const InputError& error) {
        throw InputError("{}: {}", fs::path(path).filename().string(), error.what());
    }
}

} // namespace

std::pair<Program, std::string> findProgram(Program program)
{
    if (program.command.empty() || program.command.front().empty())
        throw InputError("name the program to record, after --");
    program.folder = resolvedPath(program.folder.empty() ? "." : program.folder);
    if (std::error_code ignored; !fs::is_directory(program.folder, ignored))
        throw InputError("there is no folder '{}' to run it in", program.folder);
    const std::string path = namesKernelFile(program.command.front())
                                 ? buildMainOf(program.folder / fs::path(program.command.front()))
                                 : findFile(program);
    requirePreloadable(path, program.command.front());
    return {std::move(program), path};
}

std::string digestOfProgram(const std::string& path)
{
    constexpr std::size_t pieceBytes = std::size_t{16} << 20U;
    std::string digests;
    for (std::uint64_t offset = 0;; offset += pieceBytes) {
        const std::string piece = readFilePart(path, offset, pieceBytes);
        digests += fastDigestOf(piece);
        if (piece.size() < pieceBytes)
            return digestOf(digests);
    }
}

bool hasSymbolTable(const std::string& path)
{
    return anyOf(sectionsOf(path), [](const auto& section) { return section.second.sh_type == SHT_SYMTAB; });
}

std::vector<std::string> namesNear(const std::string& symbol, const std::string& path)
{
    constexpr std::size_t reach = 500'000;
    constexpr std::size_t mostBytes = std::size_t{256} << 20U;
    constexpr const char* letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";
    const Elf64_Shdr constants = sectionsOf(path)[".rodata"];
    std::string text = constants.sh_size > 0 ? readFilePart(path, constants.sh_offset,
                                                            std::min<std::size_t>(constants.sh_size, mostBytes))
                                             : "";
    const std::size_t found = text.find(symbol);
    if (found == std::string::npos)
        return {};
    text = text.substr(found - std::min(found, reach), 2 * reach);
    std::set<std::string> names;
    for (std::size_t start = text.find_first_of(letters); start != std::string::npos;) {
        const std::size_t end = text.find_first_not_of(letters, start);
        names.insert(text.substr(start, end - start));
        start = text.find_first_of(letters, end);
    }
    return {names.begin(), names.end()};
}

std::string recorderPath()
{
    const fs::path beside = ownFolder() / "libjetdyno-recorder.so";
    return isRegularFile(beside) ? beside : ownFolder().parent_path() / "lib/jetdyno" / beside.filename();
}

} // namespace jetdyno
