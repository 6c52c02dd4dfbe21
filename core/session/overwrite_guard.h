#pragma once

#include <filesystem>

/// Keeps a new file from destroying results that cannot be made again.
namespace jetdyno {

/// Whether a session lies there, whole or not.
bool holdsSession(const std::filesystem::path& path);
/// Throws InputError if a session or a T4 file lies there that this release cannot read whole. Another release, or its
/// owner, may still get at what it holds.
void requireReplaceable(const std::filesystem::path& path);

} // namespace jetdyno
