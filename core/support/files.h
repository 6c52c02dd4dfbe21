#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

/// Unless it says otherwise, a function that fails throws InputError with the path and the system's reason.
namespace jetdyno {

/// Whether a read may wait for a device or a pipe that has nothing yet.
enum class Waiting { Allowed, Never };

std::string readFile(const std::filesystem::path& path, Waiting waiting = Waiting::Allowed);

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
/// For every file that holds text. Drops a byte order mark, refuses UTF-16, and turns a lone CR into a line feed.
std::string readTextFile(const std::filesystem::path& path);

/// Empty for what cannot be read or is no regular file, since opening a pipe would wait for its writer.
std::string readFileStart(const std::filesystem::path& path, std::size_t mostBytes);
/// Fewer bytes only where the file ends.
std::string readFilePart(const std::filesystem::path& path, std::uint64_t offset, std::size_t mostBytes);

/// Absolute and without "." or "..". As for the system, ".." after a link to a folder leads to its target's parent.
std::filesystem::path resolvedPath(const std::filesystem::path& path);

/// The name of an output that goes to standard output.
constexpr const char* standardOutput = "-";
/// Whether it names a descriptor of this process, as "-", /dev/stdout and /dev/fd/3 do.
bool namesDescriptor(const std::filesystem::path& path);
bool namesStandardOutput(const std::filesystem::path& path);

bool isRegularFile(const std::filesystem::path& path);
bool isMissingOrEmpty(const std::filesystem::path& path);

/// Replaces the file in one step, so that a failure leaves what was there. Devices and pipes are written directly,
/// and a descriptor from where it stands.
void writeFile(const std::filesystem::path& path, std::string_view content);

/// Creates the file if need be, and returns once the text is on the disk.
void appendToFile(const std::filesystem::path& path, std::string_view content);

/// Lets a run fail before it measures, not after.
void requireWritable(const std::filesystem::path& path);

/// Where jetdyno keeps what is the user's: ~/.local/share/jetdyno.
std::filesystem::path dataFolder();
/// Where it keeps what it can make again: ~/.cache/jetdyno. Empty for a user without a home.
std::filesystem::path cacheFolder();

/// Text files built into the program by cmake/Embed.cmake, by their path within their source folder.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;

/// A private folder under TMPDIR, removed with all that it holds.
class ScratchFolder {
public:
    /// Throws InputError.
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    std::string operator/(const std::string& name) const { return m_path + "/" + name; }

private:
    std::string m_path;
};

} // namespace jetdyno
