#include "core/support/child_process.h"

#include "core/support/clock.h"
#include "core/support/error.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>

namespace jetdyno {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& texts)
{
    std::vector<char*> pointers;
    for (std::string& text : texts)
        pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// Returns 0 or an errno value.
int spawn(pid_t& id, std::vector<std::string>& command, int channel, bool isTool)
{
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, channel, isTool ? STDERR_FILENO : STDIN_FILENO);
    if (isTool)
        ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    sigset_t none;
    sigset_t all;
    ::sigemptyset(&none);
    ::sigfillset(&all);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigmask(&attributes, &none);
    ::posix_spawnattr_setsigdefault(&attributes, &all);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (isTool ? POSIX_SPAWN_SETSID : 0));

    std::vector<std::string> fixed{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/root", "LC_ALL=C", "TERM=dumb"};
    const int error = ::posix_spawn(&id, command.front().c_str(), &actions, &attributes, pointersTo(command).data(),
                                    isTool ? pointersTo(fixed).data() : environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    return error;
}

} // namespace

GiveUp afterSeconds(double seconds)
{
    return [seconds, clock = Stopwatch()] { return clock.elapsedMs() >= seconds * 1000; };
}

ChildProcess::ChildProcess(std::vector<std::string> command, Role role)
{
    // A socket rather than pipes, because writing to it after the other side has gone need raise no signal.
    std::array ends{-1, -1};
    int error = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
    m_channel = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    if (error == 0)
        error = spawn(m_id, command, theirs.number(), role == Role::Tool);
    if (error != 0)
        throw InputError("cannot start " + command.front() + ": " + std::generic_category().message(error));
}

ChildProcess::~ChildProcess()
{
    m_channel = {};
    waitForExit(afterSeconds(0.5));
}

bool ChildProcess::sendLine(const std::string& line) const
{
    const std::string text = line + "\n";
    return ::send(m_channel.number(), text.data(), text.size(), MSG_NOSIGNAL) == static_cast<ssize_t>(text.size());
}

std::optional<std::string> ChildProcess::readLine(const GiveUp& giveUp)
{
    while (m_unread.find('\n') == std::string::npos) {
        if (giveUp())
            return std::nullopt;
        pollfd waiting{m_channel.number(), POLLIN, 0};
        if (::poll(&waiting, 1, 100) <= 0)
            continue;
        std::array<char, 4096> block{};
        const ssize_t count = ::read(m_channel.number(), block.data(), block.size());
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

std::optional<int> ChildProcess::waitForExit(const GiveUp& giveUp)
{
    while (!m_status) {
        int status = 0;
        if (::waitpid(m_id, &status, WNOHANG) != 0)
            m_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        else if (giveUp())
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

} // namespace jetdyno
