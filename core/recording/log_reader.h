#pragma once

#include "core/recording/log_format.h"
#include "core/recording/symbols.h"

#include <functional>

namespace jetdyno {

/// Gives bytes of one process's log; fewer where it ends.
using LogSource = std::function<std::string(std::uint64_t offset, std::size_t bytes)>;

LogSource logFile(const std::string& path);

/// What a log says so far, while its process may still write it.
struct LogProgress {
    std::uint64_t calls = 0;
    /// When its last call began, and whether that has yet to return.
    std::int64_t lastStartNs = 0;
    bool isInCall = false;
};

LogProgress progressOf(const LogSource& log);

/// Puts the logs of a program's processes into a recording. The program could have overwritten any part of one, so what
/// makes no sense is left out and counted.
class LogReader {
public:
    /// The program ran from `startNs` of the logs' clock, for the recording's duration.
    LogReader(Recording& recording, std::int64_t startNs) : m_recording(recording), m_startNs(startNs) {}

    void add(const LogSource& log);

    /// The stacks that Operation::stack counts.
    const std::vector<CallStack>& stacks() const { return m_stacks; }
    /// Takes a site for each of those, puts the calls in order, and adds the notes.
    void finish(const std::vector<CallSite>& sites, bool wasTimed);

private:
    struct Process;

    void define(Process& process, const recorder::Definition& definition, std::string_view content);
    void addCall(Process& process, const recorder::LoggedCall& logged);
    int operationOf(Process& process, const recorder::LoggedCall& logged);
    void addNotes(bool wasTimed);

    Recording& m_recording;
    std::int64_t m_startNs;
    std::vector<CallStack> m_stacks{{}};
    int m_processes = 0;
    std::int64_t m_lostCalls = 0;
    /// The operations of calls that never returned, and how long the program was in each.
    std::vector<std::pair<int, std::int64_t>> m_unfinished;
};

} // namespace jetdyno
