#include "core/support/child_process.h"

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/old_libc.h"
#include "core/support/text.h"
#include "core/support/units.h"

#include <poll.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>

namespace jetdyno {
namespace {

/// Returns 0 or an errno value.
int spawn(pid_t& id, std::vector<std::string>& command, int input, int output, int errors, ChildProcess::Role role)
{
    using Role = ChildProcess::Role;
    const bool isTool = role == Role::Tool || role == Role::UsersTool;
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, isTool ? output : input, isTool ? STDERR_FILENO : STDIN_FILENO);
    if (isTool)
        ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    if (role == Role::Server)
        ::posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);

    sigset_t none;
    sigset_t all;
    ::sigemptyset(&none);
    ::sigfillset(&all);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigmask(&attributes, &none);
    ::posix_spawnattr_setsigdefault(&attributes, &all);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                                (role == Role::Partner ? 0 : POSIX_SPAWN_SETSID));

    std::vector<std::string> fixed{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/root", "LC_ALL=C", "TERM=dumb"};
    const int error = ::posix_spawn(&id, command.front().c_str(), &actions, &attributes, pointersTo(command).data(),
                                    role == Role::Tool ? pointersTo(fixed).data() : environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    return error;
}

std::string findIn(const std::vector<std::string>& folders, const std::string& name)
{
    for (const std::filesystem::path folder : folders) {
        if (folder.is_absolute() && isRegularFile(folder / name) && ::access((folder / name).c_str(), X_OK) == 0)
            return folder / name;
    }
    return {};
}

} // namespace

std::vector<char*> pointersTo(std::vector<std::string>& texts)
{
    std::vector<char*> pointers;
    for (std::string& text : texts)
        pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

CancelCheck afterSeconds(double seconds)
{
    return [seconds, clock = Stopwatch()] { return clock.elapsedMs() >= seconds * 1000; };
}

ChildProcess::ChildProcess(std::vector<std::string> command, Role role)
{
    // Pipes rather than a socket: only when it finds itself in a pipeline does sudo leave the terminal, and Ctrl+C, to
    // us.
    std::array input{-1, -1};
    std::array output{-1, -1};
    std::array errors{-1, -1};
    int error = ::pipe2(input.data(), O_CLOEXEC) == 0 && ::pipe2(output.data(), O_CLOEXEC) == 0 &&
                        (role != Role::Server || ::pipe2(errors.data(), O_CLOEXEC) == 0)
                    ? 0
                    : errno;
    m_toChild = Descriptor(input[1]);
    m_fromChild = Descriptor(output[0]);
    m_errors = Descriptor(errors[0]);
    const Descriptor theirErrors(errors[1]);
    const Descriptor theirInput(input[0]);
    const Descriptor theirOutput(output[1]);
    if (error == 0)
        error = spawn(m_id, command, theirInput.number(), theirOutput.number(), theirErrors.number(), role);
    if (error != 0)
        throw InputError("cannot start " + command.front() + ": " + std::generic_category().message(error));
}

ChildProcess::~ChildProcess()
{
    m_toChild = {};
    waitForExit(afterSeconds(0.5));
}

bool ChildProcess::sendLine(const std::string& line) const
{
    const std::string text = line + "\n";
    return writeWithoutSignal(m_toChild.number(), text.data(), text.size()) == static_cast<ssize_t>(text.size());
}

std::optional<std::string> ChildProcess::readLine(const CancelCheck& isCancelled)
{
    while (m_unread.find('\n') == std::string::npos) {
        if (isCancelled())
            return std::nullopt;
        pollfd waiting{m_fromChild.number(), POLLIN, 0};
        if (::poll(&waiting, 1, 100) <= 0)
            continue;
        std::array<char, 4096> block{};
        const ssize_t count = ::read(m_fromChild.number(), block.data(), block.size());
        if (count > 0)
            m_unread.append(block.data(), static_cast<std::size_t>(count));
        else if (m_unread.empty())
            return std::nullopt;
        else
            m_unread += '\n';
    }
    std::string line = m_unread.substr(0, m_unread.find('\n'));
    m_unread.erase(0, line.size() + 1);
    return line;
}

std::optional<int> ChildProcess::waitForExit(const CancelCheck& isCancelled)
{
    while (!m_status) {
        int status = 0;
        if (::waitpid(m_id, &status, WNOHANG) != 0)
            m_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        else if (isCancelled())
            break;
        else
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return m_status;
}

void ChildProcess::signal(int number) const
{
    if (!m_status)
        ::kill(m_id, number);
}

ProgramResult runProgram(std::vector<std::string> command, ChildProcess::Role role, double seconds)
{
    const std::string name = command.front();
    ChildProcess tool(std::move(command), role);
    const CancelCheck isStuck = afterSeconds(seconds);
    ProgramResult result;
    while (const auto line = tool.readLine(isStuck))
        result.output += *line + "\n";
    const std::optional<int> status = tool.waitForExit(isStuck);
    if (!status) {
        tool.signal(SIGKILL);
        throw InputError(name + " did not finish within " + formatDuration(seconds * 1000));
    }
    result.status = *status;
    return result;
}

ssize_t writeWithoutSignal(int descriptor, const void* data, std::size_t bytes)
{
    // The signal is held back, and then thrown away.
    sigset_t brokenPipe;
    sigset_t before;
    ::sigemptyset(&brokenPipe);
    ::sigaddset(&brokenPipe, SIGPIPE);
    ::pthread_sigmask(SIG_BLOCK, &brokenPipe, &before);
    const ssize_t written = ::write(descriptor, data, bytes);
    const int error = errno;
    const timespec noWait{};
    ::sigtimedwait(&brokenPipe, nullptr, &noWait);
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    errno = error;
    return written;
}

std::string findOnPath(const std::string& name)
{
    return findIn(split(environmentValue("PATH"), ':'), name);
}

std::string findToolkitProgram(const std::string& name)
{
    std::vector<std::string> folders = split(environmentValue("PATH"), ':');
    const std::string chosen = environmentValue("CUDA_PATH");
    folders.insert(folders.begin(), chosen.empty() ? "" : chosen + "/bin");
    folders.emplace_back("/usr/local/cuda/bin");
    return findIn(folders, name);
}

std::filesystem::path ownFolder()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::filesystem::path powerHelperPath()
{
    const std::filesystem::path installed = ownFolder().parent_path() / "libexec/jetdyno/jetdyno-power-helper";
    return std::filesystem::exists(installed) ? installed : ownFolder() / installed.filename();
}

} // namespace jetdyno
