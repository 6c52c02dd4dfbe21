#include "core/recording/running_program.h"

#include "core/recording/program_file.h"
#include "core/support/child_process.h"
#include "core/support/lists.h"
#include "core/support/units.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <sys/resource.h>

namespace jetdyno {
namespace {

/// The parent of each process that has not ended.
std::map<pid_t, pid_t> livingProcesses()
{
    std::map<pid_t, pid_t> parents;
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry("/proc", ignored), end; entry != end; entry.increment(ignored)) {
        const std::optional<std::int64_t> id = parseInteger(entry->path().filename().string());
        // The state and the parent follow the name, which may hold anything.
        const std::string line = id ? readFileStart(entry->path() / "stat", 512) : "";
        if (const std::vector<std::string> fields = words(line.substr(line.rfind(')') + 1));
            fields.size() > 1 && fields[0] != "Z")
            parents[static_cast<pid_t>(id.value_or(0))] = static_cast<pid_t>(parseInteger(fields[1]).value_or(0));
    }
    return parents;
}

/// A program that is run again gets the same input, if that is a file.
void rewindInput()
{
    static const off_t start = ::lseek(STDIN_FILENO, 0, SEEK_CUR);
    if (start >= 0)
        ::lseek(STDIN_FILENO, start, SEEK_SET);
}

/// Between fork() and exec, so it allocates nothing.
[[noreturn]] void becomeProgram(const Program& program, const char* file, char* const* arguments,
                                char* const* environment, int output, int report)
{
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (program.output == ProgramOutput::Captured) {
        ::setsid();
        ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        ::dup2(output, STDERR_FILENO);
        // The runner ignores this one.
        ::signal(SIGPIPE, SIG_DFL);
    }
    if (program.output != ProgramOutput::Inherited)
        ::dup2(STDERR_FILENO, STDOUT_FILENO);
    if (::chdir(program.folder.c_str()) == 0)
        ::execve(file, arguments, environment);
    const int error = errno;
    ::_exit(::write(report, &error, sizeof(error)) > 0 ? 127 : 126);
}

std::pair<Descriptor, Descriptor> makePipe()
{
    std::array ends{-1, -1};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        throw InputError("cannot start a program: {}", std::strerror(errno));
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

} // namespace

recorder::LaunchShape shapeOf(const LaunchGeometry& geometry)
{
    const auto sidesOf = [](Dim3 size) {
        return std::array{static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y),
                          static_cast<std::uint32_t>(size.z)};
    };
    return {sidesOf(geometry.grid), sidesOf(geometry.block), static_cast<std::uint32_t>(geometry.sharedBytes)};
}

RunningProgram::RunningProgram(const Program& program)
{
    std::tie(m_program, m_file) = findProgram(program);
    if (rlimit limit{}; ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < recorder::mostLogBytes)
        throw InputError("recording needs a file of {}, which is more than `ulimit -f` allows",
                         formatBytes(recorder::mostLogBytes));
    if (!isRegularFile(recorderPath()))
        throw InputError("recording a program needs {}, which is missing", recorderPath());
}

RunningProgram::~RunningProgram()
{
    kill();
}

std::vector<std::string> RunningProgram::environment() const
{
    std::map<std::string, std::string> variables = m_program.environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        variables.emplace(text.substr(0, text.find('=')), text.substr(std::min(text.find('='), text.size() - 1) + 1));
    }
    // The loader splits this list at spaces and colons.
    std::string library = recorderPath();
    if (std::error_code ignored; library.find_first_of(" :") != std::string::npos)
        std::filesystem::create_symlink(std::exchange(library, m_folder / "recorder.so"), m_folder / "recorder.so",
                                        ignored);
    // A sanitizer's runtime insists on coming first.
    std::string& preloaded = variables["LD_PRELOAD"];
    preloaded = preloaded.empty() ? library : preloaded + ":" + library;
    variables["ASAN_OPTIONS"].insert(0, "verify_asan_link_order=0:");
    variables[recorder::folderVariable] = m_folder / ".";
    variables["PWD"] =
        m_program.folder == resolvedPath(".") && variables.count("PWD") > 0 ? variables["PWD"] : m_program.folder;
    std::vector<std::string> entries;
    for (const auto& [name, value] : variables)
        entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

void RunningProgram::start(const recorder::Request& request, const std::vector<std::string>& variables)
{
    std::string content(reinterpret_cast<const char*>(&request), sizeof(request));
    for (const std::string& name : variables)
        content.append(name.c_str(), name.size() + 1);
    writeFile(m_folder / recorder::requestFile, content);

    std::vector<std::string> command = m_program.command;
    std::vector<std::string> entries = environment();
    const std::vector<char*> arguments = pointersTo(command);
    const std::vector<char*> settings = pointersTo(entries);
    auto [output, theirOutput] = makePipe();
    auto [report, theirReport] = makePipe();
    if (m_program.output != ProgramOutput::Captured)
        rewindInput();
    std::fflush(nullptr);
    // posix_spawn() cannot change the folder in the C library of JetPack 4.
    m_id = ::fork();
    if (m_id == 0)
        becomeProgram(m_program, m_file.c_str(), arguments.data(), settings.data(), theirOutput.number(),
                      theirReport.number());
    int error = m_id < 0 ? errno : 0;
    theirReport = {};
    if (m_id < 0 || ::read(report.number(), &error, sizeof(error)) > 0)
        throw InputError("cannot start '{}': {}", m_program.command.front(),
                         error == ENOEXEC  ? "it is neither a program nor a script that begins with #!"
                         : error == ENOENT ? "the interpreter or the loader that it names is missing"
                                           : std::strerror(error));
    if (m_program.output == ProgramOutput::Captured)
        m_output = std::move(output);
}

void RunningProgram::readOutput(RunObserver& observer)
{
    constexpr std::size_t keptBytes = 300;
    std::string block(65536, '\0');
    block.resize(static_cast<std::size_t>(std::max<ssize_t>(::read(m_output.number(), block.data(), block.size()), 0)));
    if (block.empty()) {
        m_output = {};
        return;
    }
    observer.programPrinted(block);
    m_lastOutput += block;
    m_lastOutput.erase(0, m_lastOutput.size() - std::min(m_lastOutput.size(), keptBytes));
}

bool RunningProgram::watch(int milliseconds, RunObserver& observer, int descriptor)
{
    constexpr int stepMs = 5;
    for (const Stopwatch clock;;) {
        if (int status = 0; m_id > 0 && !m_status && ::waitpid(m_id, &status, WNOHANG) == m_id)
            m_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        std::array waiting{pollfd{descriptor, POLLIN, 0}, pollfd{m_output.number(), POLLIN, 0}};
        ::poll(waiting.data(), waiting.size(), m_status ? 0 : stepMs);
        if (waiting[1].revents != 0)
            readOutput(observer);
        if (waiting[0].revents != 0 || m_status || clock.elapsedMs() >= milliseconds)
            return waiting[0].revents != 0;
    }
}

void RunningProgram::signalAll(int number)
{
    const std::map<pid_t, pid_t> parents = livingProcesses();
    std::set<pid_t> family;
    for (std::size_t before = 1; before != family.size();) {
        before = family.size();
        for (const auto& [id, parent] : parents) {
            if ((id == m_id && !m_status) || m_descendants.count(id) > 0 || family.count(parent) > 0)
                family.insert(id);
        }
    }
    m_descendants = family;
    for (const pid_t id : family)
        ::kill(id, number);
}

void RunningProgram::stop(RunObserver& observer, bool hadCtrlC)
{
    // Signal 0 only finds out who is there.
    for (const auto& [number, patienceMs] :
         {std::pair(0, hadCtrlC ? 2000 : 0), std::pair(SIGINT, 2000), std::pair(SIGTERM, 2000)}) {
        signalAll(number);
        for (const Stopwatch clock; !m_descendants.empty() && clock.elapsedMs() < patienceMs; signalAll(0)) {
            watch(20, observer);
            ::usleep(m_status ? 5000 : 0);
        }
    }
    kill();
    watch(0, observer);
}

void RunningProgram::kill()
{
    if (m_id <= 0 || (m_status && m_descendants.empty()))
        return;
    signalAll(SIGKILL);
    m_descendants.clear();
    // The driver lets a process go only once its kernel is off the GPU.
    RunObserver nobody;
    watch(60'000, nobody);
}

std::string RunningProgram::describeEnd() const
{
    const int status = m_status.value_or(0);
    const std::string how = status > 128 && status < 128 + NSIG
                                ? fmt::format("it was ended by signal {} ({})", status - 128, ::strsignal(status - 128))
                                : fmt::format("it exited with status {}", status);
    const std::string lastWords = status != 0 ? collapseWhitespace(m_lastOutput) : "";
    return lastWords.empty() ? how : how + ": " + lastWords;
}

std::vector<std::string> RunningProgram::logs() const
{
    std::vector<std::string> paths;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(m_folder / ".")) {
        if (startsWith(entry.path().filename().string(), recorder::logPrefix))
            paths.push_back(entry.path());
    }
    std::sort(paths.begin(), paths.end(), naturalLess);
    return paths;
}

} // namespace jetdyno
