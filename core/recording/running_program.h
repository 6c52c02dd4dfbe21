#pragma once

#include "core/measure/runner.h"
#include "core/recording/log_format.h"
#include "core/support/descriptor.h"
#include "core/support/files.h"

namespace jetdyno {

recorder::LaunchShape shapeOf(const LaunchGeometry& geometry);

/// A user's program with the recorder preloaded, and the private folder through which the two talk.
class RunningProgram {
public:
    /// Starts nothing yet. Throws InputError.
    explicit RunningProgram(const Program& program);
    RunningProgram(const RunningProgram&) = delete;
    RunningProgram& operator=(const RunningProgram&) = delete;
    /// Kills it, if it still runs.
    ~RunningProgram();

    /// With its folder settled.
    const Program& program() const { return m_program; }
    const std::string& file() const { return m_file; }
    const ScratchFolder& folder() const { return m_folder; }

    /// Throws InputError.
    void start(const recorder::Request& request, const std::vector<std::string>& variables = {});

    /// Waits at most so long for it to end, or for `descriptor` to have something to read, and passes what it prints
    /// meanwhile to the observer. Returns whether the descriptor has.
    bool watch(int milliseconds, RunObserver& observer, int descriptor = -1);
    /// As a shell reports it; unset while it runs.
    std::optional<int> exitStatus() const { return m_status; }

    /// Asks it to end as Ctrl+C would, and then ever more firmly, with all that it has started. With `hadCtrlC`, it
    /// first gets a moment to end by the same key that stopped jetdyno.
    void stop(RunObserver& observer, bool hadCtrlC = false);
    void kill();

    /// "it exited with status 1: cannot open x.png".
    std::string describeEnd() const;

    /// The logs of its processes, in the order in which those began to use CUDA.
    std::vector<std::string> logs() const;

private:
    std::vector<std::string> environment() const;
    void readOutput(RunObserver& observer);
    void signalAll(int number);

    Program m_program;
    std::string m_file;
    ScratchFolder m_folder;
    pid_t m_id = 0;
    std::optional<int> m_status;
    /// What it has started, as last seen. A script may end by a signal and leave its child running.
    std::set<pid_t> m_descendants;
    Descriptor m_output;
    std::string m_lastOutput;
};

} // namespace jetdyno
