#include "core/runner/ssh.h"

#include "core/recording/program_file.h"
#include "core/runner/process_runner.h"
#include "core/support/files.h"
#include "core/support/lists.h"

#include <fmt/core.h>

#include <sys/utsname.h>

#include <csignal>

namespace jetdyno {

const EmbeddedFiles& embeddedInstaller();

namespace {

namespace fs = std::filesystem;

/// ssh hands its command to the board's login shell, whichever that is. So each command here is a script of our own
/// for sh, in which nothing comes from the user.
std::vector<std::string> sshCommand(const std::string& host, const std::string& script)
{
    requireSshTarget(host);
    std::vector<std::string> command{findOnPath("ssh")};
    if (command.front().empty())
        throw InputError("remote boards need the OpenSSH client, and there is no ssh on the path");
    if (const std::string configuration = environmentValue("JETDYNO_SSH_CONFIG"); !configuration.empty())
        command.insert(command.end(), {"-F", configuration});
    // ssh has no terminal to prompt on. Whatever its configuration says, it must forward no port and run no other
    // command.
    for (const char* option : {"BatchMode=yes", "ConnectTimeout=10", "ServerAliveInterval=5", "ClearAllForwardings=yes",
                               "RemoteCommand=none", "PermitLocalCommand=no"})
        command.insert(command.end(), {"-o", option});
    command.insert(command.end(), {"-T", "--", host, "sh -c '" + script + "'"});
    return command;
}

RunnerCommand remoteRunnerCommand(const std::string& host)
{
    return {sshCommand(host, R"(PATH="$HOME/.local/lib/jetdyno:$PATH"; exec jetdyno-runner --serve)"), host};
}

/// Returns the last line that it printed.
std::string runOnBoard(const std::string& host, const std::string& script, std::string_view input = {})
{
    ChildProcess ssh(sshCommand(host, script), ChildProcess::Role::Server);
    for (ssize_t written = 0; !input.empty() && (written >= 0 || errno == EINTR);) {
        written = writeWithoutSignal(ssh.input(), input.data(), input.size());
        input.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    ssh.closeInput();
    const CancelCheck isStuck = afterSeconds(120);
    std::string last;
    while (const std::optional<std::string> line = ssh.readLine(isStuck))
        last = *line;
    if (ssh.waitForExit(isStuck) == 0)
        return trimmed(last);
    ssh.signal(SIGKILL);
    std::string errors(1000, '\0');
    ::fcntl(ssh.errors(), F_SETFL, O_NONBLOCK);
    errors.resize(static_cast<std::size_t>(std::max<ssize_t>(::read(ssh.errors(), errors.data(), errors.size()), 0)));
    throw InputError("cannot copy the runner to {}: {}", host, collapseWhitespace(errors));
}

/// A cross build links its runtimes in, and so is the better guest even where our own would run.
fs::path programsFor(const std::string& processor)
{
    fs::path crossBuilt = ownFolder().parent_path() / "lib/jetdyno/aarch64";
    utsname own{};
    ::uname(&own);
    if (processor == "aarch64" && fs::exists(crossBuilt / "jetdyno-runner"))
        return crossBuilt;
    if (processor == own.machine)
        return ownFolder();
    throw InputError(
        processor == "aarch64"
            ? fmt::format("there is no runner for arm64 in {}; packaging/cross-runner builds it", crossBuilt.string())
            : "the board's processor is neither arm64 nor of this machine's kind");
}

void copyToBoard(const std::string& host, const char* name, std::string_view content)
{
    // The file gets its final name only once it is complete.
    runOnBoard(
        host,
        fmt::format(R"(mkdir -p "$HOME/.local/lib/jetdyno" && cd "$HOME/.local/lib/jetdyno" && cat >{0}.part && )"
                    R"(test $(wc -c <{0}.part) -eq {1} && chmod 755 {0}.part && mv -f {0}.part {0})",
                    name, content.size()),
        content);
}

} // namespace

void requireSshTarget(const std::string& host)
{
    const auto isAllowed = [](char letter) {
        return (letter >= '0' && letter <= '9') || isName({&letter, 1}) || contains(".-@:%[]", {&letter, 1});
    };
    const std::string plain = startsWith(host, "ssh://") ? host.substr(6) : host;
    if (plain.empty() || plain.front() == '-' || contains(plain, "@-") || endsWith(plain, "@") ||
        !allOf(plain, isAllowed))
        throw InputError("'{}' is not a host; write board, user@board or ssh://user@board:port", host);
}

std::unique_ptr<Runner> connectTo(const std::string& host, std::optional<int> gpuIndex)
{
    return std::make_unique<ProcessRunner>(remoteRunnerCommand(host), gpuIndex);
}

PowerReport carryOutOn(const std::string& host, const PowerCommand& command)
{
    if (host.empty())
        return carryOut(command, Prompt::Terminal);
    const Json request = {
        {"type", "power"}, {"verb", nameOf(command.verb)}, {"profile", command.profile}, {"root", command.rootSensors}};
    return RunnerLink(remoteRunnerCommand(host)).call({request}).head.at("report").get<PowerReport>();
}

void installRunner(const std::string& host)
{
    const fs::path folder = programsFor(runOnBoard(host, "uname -m"));
    copyToBoard(host, "jetdyno-runner", readFile(folder / "jetdyno-runner"));
    copyToBoard(host, "jetdyno-power-helper",
                readFile(folder == ownFolder() ? powerHelperPath() : folder / "jetdyno-power-helper"));
    copyToBoard(host, "libjetdyno-recorder.so",
                readFile(folder == ownFolder() ? fs::path(recorderPath()) : folder / "libjetdyno-recorder.so"));
    copyToBoard(host, "install-power-helper", embeddedInstaller().at("install-power-helper"));
}

std::string helperInstallCommand(const std::string& host)
{
    return fmt::format("ssh -t -o RemoteCommand=none {} 'sudo sh {}/install-power-helper'", quotedForShell(host),
                       remoteFolder);
}

} // namespace jetdyno
