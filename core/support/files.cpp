#include "core/support/files.h"

#include "core/support/descriptor.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace jetdyno {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* verb, const fs::path& path, int error = errno)
{
    throw InputError("cannot {} '{}': {}", verb, path.string(), std::generic_category().message(error));
}

/// Returns 0 or an errno value.
int writeDurably(int descriptor, std::string_view content)
{
    while (!content.empty()) {
        const ssize_t written = ::write(descriptor, content.data(), content.size());
        if (written >= 0)
            content.remove_prefix(static_cast<std::size_t>(written));
        else if (errno != EINTR)
            return errno;
    }
    // Pipes and devices have nothing to synchronise, and say so with these two errors.
    const bool stored = ::fdatasync(descriptor) == 0 || errno == EINVAL || errno == EROFS;
    return stored ? 0 : errno;
}

int writeDurably(const fs::path& path, int flags, std::string_view content)
{
    const Descriptor file(path, O_WRONLY | O_CREAT | flags);
    return file.isOpen() ? writeDurably(file.number(), content) : errno;
}

std::optional<std::int64_t> descriptorNamedBy(const fs::path& path)
{
    if (path == standardOutput || path == "/dev/stdout")
        return STDOUT_FILENO;
    if (path == "/dev/stderr")
        return STDERR_FILENO;
    const bool isNumbered = path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd";
    return isNumbered ? parseInteger(path.filename().string()) : std::nullopt;
}

} // namespace

std::string readFile(const fs::path& path, Waiting waiting)
{
    const Descriptor file(path, waiting == Waiting::Allowed ? O_RDONLY : O_RDONLY | O_NONBLOCK);
    if (!file.isOpen())
        fail("read", path);
    std::string content;
    std::error_code hasNoSize;
    if (const std::uintmax_t size = waiting == Waiting::Allowed ? fs::file_size(path, hasNoSize) : 0; !hasNoSize)
        content.reserve(size);
    std::array<char, 16384> block{};
    while (const ssize_t count = ::read(file.number(), block.data(), block.size())) {
        if (count > 0)
            content.append(block.data(), static_cast<std::size_t>(count));
        else if (errno != EINTR)
            fail("read", path);
    }
    return content;
}

std::string readTextFile(const fs::path& path)
{
    std::string text = readFile(path);
    if (startsWith(text, "\xFF\xFE") || startsWith(text, "\xFE\xFF"))
        throw InputError("'{}' has been saved as UTF-16, and must be UTF-8", path.string());
    text.erase(0, startsWith(text, byteOrderMark) ? byteOrderMark.size() : 0);
    return withoutLoneCarriageReturns(std::move(text));
}

std::string readFileStart(const fs::path& path, std::size_t mostBytes)
{
    if (!isRegularFile(path))
        return {};
    std::string start(mostBytes, '\0');
    const ssize_t count = ::read(Descriptor(path, O_RDONLY).number(), start.data(), start.size());
    start.resize(count > 0 ? static_cast<std::size_t>(count) : 0);
    return start;
}

std::string readFilePart(const fs::path& path, std::uint64_t offset, std::size_t mostBytes)
{
    const Descriptor file(path, O_RDONLY);
    if (!file.isOpen())
        fail("read", path);
    std::string part(mostBytes, '\0');
    std::size_t done = 0;
    while (const ssize_t count =
               ::pread(file.number(), &part[done], mostBytes - done, static_cast<off_t>(offset + done))) {
        if (count > 0)
            done += static_cast<std::size_t>(count);
        else if (errno != EINTR)
            fail("read", path);
    }
    part.resize(done);
    return part;
}

fs::path resolvedPath(const fs::path& path)
{
    std::error_code ignored;
    fs::path resolved;
    for (const fs::path& part : fs::absolute(path, ignored)) {
        if (part == ".." && fs::is_symlink(resolved, ignored))
            resolved = fs::weakly_canonical(resolved, ignored);
        if (part != "." && !part.empty())
            resolved = part == ".." ? resolved.parent_path() : resolved / part;
    }
    return resolved;
}

bool namesStandardOutput(const fs::path& path)
{
    return descriptorNamedBy(path) == STDOUT_FILENO;
}

bool namesDescriptor(const fs::path& path)
{
    return descriptorNamedBy(path).has_value();
}

bool isRegularFile(const fs::path& path)
{
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool isMissingOrEmpty(const fs::path& path)
{
    std::error_code error;
    return fs::file_size(path, error) == 0 || error;
}

void writeFile(const fs::path& path, std::string_view content)
{
    // Opening it again would empty the file that the shell appends to.
    if (const std::optional<std::int64_t> descriptor = descriptorNamedBy(path)) {
        std::fflush(nullptr);
        if (const int error = writeDurably(static_cast<int>(*descriptor), content))
            fail("write", path, error);
        return;
    }
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    // Renaming over a device, or over a link that leads nowhere yet, would replace it.
    if (fs::exists(status) ? !fs::is_regular_file(status) : fs::is_symlink(path, ignored)) {
        if (const int error = writeDurably(path, O_TRUNC, content))
            fail("write", path, error);
        return;
    }
    const fs::path target = fs::exists(status) ? fs::canonical(path, ignored) : path;
    const fs::path temporary = fmt::format("{}.{}.part", target.string(), ::getpid());
    int error = writeDurably(temporary, O_TRUNC, content);
    if (fs::exists(status))
        fs::permissions(temporary, status.permissions(), ignored);
    if (error == 0 && ::rename(temporary.c_str(), target.c_str()) != 0)
        error = errno;
    if (error != 0) {
        fs::remove(temporary, ignored);
        fail("write", path, error);
    }
}

void appendToFile(const fs::path& path, std::string_view content)
{
    if (const int error = writeDurably(path, O_APPEND, content))
        fail("write", path, error);
}

void requireWritable(const fs::path& path)
{
    if (namesDescriptor(path))
        return;
    std::error_code ignored;
    if (fs::is_directory(path, ignored))
        fail("write", path, EISDIR);
    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (::access((fs::exists(path, ignored) ? path : folder).c_str(), W_OK) != 0)
        fail("write", path);
}

fs::path dataFolder()
{
    const fs::path chosen = environmentValue("XDG_DATA_HOME");
    return (chosen.is_absolute() ? chosen : fs::path(environmentValue("HOME")) / ".local/share") / "jetdyno";
}

fs::path cacheFolder()
{
    fs::path base = environmentValue("XDG_CACHE_HOME");
    if (const std::string home = environmentValue("HOME"); base.empty() && !home.empty())
        base = home + "/.cache";
    return base.empty() ? base : base / "jetdyno";
}

ScratchFolder::ScratchFolder()
{
    const std::string chosen = environmentValue("TMPDIR");
    const std::string parent = chosen.empty() ? "/tmp" : chosen;
    m_path = parent + "/jetdyno-XXXXXX";
    if (::mkdtemp(m_path.data()) == nullptr)
        throw InputError("cannot make a folder in " + parent + ": " + std::generic_category().message(errno));
}

ScratchFolder::~ScratchFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

} // namespace jetdyno
