#pragma once

#include "core/board/machine.h"
#include "core/measure/trial.h"

#include <filesystem>

namespace jetdyno {

/// Of session files and of `--json` output. Raise it only with a migration for every earlier value.
constexpr int formatVersion = 1;
constexpr const char* sessionExtension = ".jetdyno";

struct Session {
    Machine machine;
    std::vector<Trial> trials;
    /// One message for each line that could not be read.
    std::vector<std::string> warnings;
};

/// Throws InputError for a file that is no session, or is from a newer release.
Session readSession(const std::filesystem::path& path);

/// Replaces whatever is at `path`.
void writeSession(const std::filesystem::path& path, const Machine& machine, const TrialList& trials);

/// Throws InputError unless `path` is free, or holds a session from this machine.
void requireAppendable(const std::filesystem::path& path, const Machine& machine);

/// Adds one line, after the header if the file is new, and returns once it is on the disk.
void appendTrial(const std::filesystem::path& path, const Machine& machine, const Trial& trial);

} // namespace jetdyno
