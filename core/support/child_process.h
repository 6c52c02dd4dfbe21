#pragma once

#include "core/support/descriptor.h"

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace jetdyno {

/// Asked about ten times a second during a wait, which ends when it says yes.
using CancelCheck = std::function<bool()>;

CancelCheck afterSeconds(double seconds);

inline bool neverCancelled()
{
    return false;
}

/// A program, started by its full path and with no shell, whose output is read line by line.
class ChildProcess {
public:
    enum class Role {
        /// Reads what is sent to it, and shares our environment, terminal and standard error.
        Partner,
        /// Has no input, a fixed environment and no terminal, so that Ctrl+C cannot cut its work short. Its errors
        /// are part of its output.
        Tool,
        /// Like Tool, but inherits this process's environment.
        UsersTool,
        /// Has our environment and no terminal, and a pipe of its own for its errors.
        Server,
    };

    /// Throws InputError if it cannot be started.
    ChildProcess(std::vector<std::string> command, Role role);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Ends its input, and gives it a moment to exit.
    ~ChildProcess();

    /// False if it no longer listens.
    bool sendLine(const std::string& line) const;
    /// Unset once the child's output has ended, or if cancelled.
    std::optional<std::string> readLine(const CancelCheck& isCancelled);
    /// The child's exit status, or 128 plus the signal that ended it. Unset if cancelled.
    std::optional<int> waitForExit(const CancelCheck& isCancelled);
    void signal(int number) const;

    /// For a caller that exchanges more than lines. Only a server has the third.
    int input() const { return m_toChild.number(); }
    int output() const { return m_fromChild.number(); }
    int errors() const { return m_errors.number(); }
    void closeInput() { m_toChild = {}; }

private:
    Descriptor m_toChild;
    Descriptor m_fromChild;
    Descriptor m_errors;
    pid_t m_id = 0;
    std::optional<int> m_status;
    std::string m_unread;
};

struct ProgramResult {
    int status = 0;
    std::string output;
};

/// Runs a tool to its end. Throws InputError if it cannot be started, or is not done in time.
ProgramResult runProgram(std::vector<std::string> command, ChildProcess::Role role, double seconds);

/// As exec() takes its arguments and its environment.
std::vector<char*> pointersTo(std::vector<std::string>& texts);

/// As write(), but a reader that has gone gives EPIPE and no signal.
ssize_t writeWithoutSignal(int descriptor, const void* data, std::size_t bytes);

/// Where programs are. Each function gives a full path, or an empty string.
std::string findOnPath(const std::string& name);
/// On the path, under CUDA_PATH or in /usr/local/cuda, which a JetPack's path leaves out.
std::string findToolkitProgram(const std::string& name);
/// Beside the running program, or where it is installed. Unlike the others, it gives a path even if nothing is there.
std::filesystem::path powerHelperPath();
/// The folder of the running program.
std::filesystem::path ownFolder();

} // namespace jetdyno
