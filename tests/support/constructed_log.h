#pragma once

#include "core/recording/log_reader.h"

namespace jetdyno::test {

/// A recorder's log with constructed times, for testing what is made of them. The GPU does its work in order, on a
/// clock that is far from the CPU's and a little faster. Times are in microseconds.
class ConstructedLog {
public:
    /// `site` stands for a place in the code. Each returns the call, until the next is added.
    recorder::LoggedCall& launch(int site, const std::string& kernel, double gpuUs, Dim3 block = {32, 8},
                                 Dim3 grid = {60, 135});
    recorder::LoggedCall& copy(int site, CopyDirection direction, double us, MemoryKind memory = MemoryKind::Pinned,
                               std::uint64_t host = 0);
    recorder::LoggedCall& synchronise(int site);
    recorder::LoggedCall& call(int site, CallKind kind, const std::string& function, double us);
    /// The program's own work.
    void work(double us) { m_nowNs += static_cast<std::int64_t>(us * 1e3); }

    /// The header, the definitions and the calls, with no room between them.
    std::string packed() const;
    Recording recording() const;

    /// What each launch takes the CPU.
    static constexpr double launchUs = 4;

private:
    std::uint16_t define(recorder::Defines type, const std::string& content);
    /// For the last call, whose work can start at `readyNs`.
    void runOnGpu(std::int64_t readyNs, double us);

    std::string m_definitions;
    std::map<std::pair<recorder::Defines, std::string>, std::uint16_t> m_ids;
    std::vector<recorder::LoggedCall> m_calls;
    std::int64_t m_nowNs = 1000;
    std::int64_t m_gpuDoneNs = 0;
};

/// Reads what ConstructedLog::packed() gives, however damaged, as the log of a run that took so long.
Recording readPackedLog(std::string_view packed, std::int64_t durationNs);

} // namespace jetdyno::test
