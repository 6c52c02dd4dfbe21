#pragma once

#include "tests/boards/board_model.h"
#include "tests/support/process.h"

namespace jetdyno::test {

/// A Jetson as a file tree with stand-in tools, under JETDYNO_SYSROOT for as long as it lives. The program under test
/// sees what an ordinary user would; its helper sees everything. board_tool.cpp lists the faults.
class GeneratedBoard {
public:
    explicit GeneratedBoard(const std::string& name);

    const BoardModel& model() const { return m_files.model(); }
    const BoardFiles& files() const { return m_files; }

    /// Every setting that the tools can change.
    std::map<std::string, std::string> settings() const;
    /// Also forgets the calls so far.
    void setFault(const std::string& fault) const;
    /// The launchers' and the tools', in order. Those that only look are left out unless asked for.
    std::vector<std::string> calls(bool withQueries = false) const;
    /// For a helper that outlives its caller.
    void waitForHelper() const;

private:
    void writeModes() const;
    void writeSensors() const;
    void writeRails() const;
    void linkTools() const;
    void linkUsersView() const;

    TemporaryFolder m_folder;
    BoardFiles m_files;
    ScopedVariable m_sysroot{"JETDYNO_SYSROOT", m_folder / "user"};
    ScopedVariable m_data{"XDG_DATA_HOME", m_folder / "data"};
};

} // namespace jetdyno::test
