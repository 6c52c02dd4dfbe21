#pragma once

#include <filesystem>

namespace jetdyno {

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
