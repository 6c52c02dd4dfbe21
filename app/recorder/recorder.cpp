#include "recorder.h"

#include "allocation_cache.h"
#include "call_sites.h"
#include "copy_call.h"
#include "gpu_timer.h"
#include "module_variables.h"
#include "real_driver.h"
#include "replay.h"
#include "whole_file.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <memory>
#include <set>
#include <shared_mutex>
#include <utility>

namespace jetdyno::recorder {
namespace {

constexpr Word legacyStream = 1;
constexpr Word perThreadStream = 2;

CallKind kindOf(Role role)
{
    const auto isWithin = [role](Role first, Role last) { return role >= first && role <= last; };
    return isWithin(Role::Initialise, Role::MakeContext)    ? CallKind::Start
           : isWithin(Role::Load, Role::GetVariable)        ? CallKind::Load
           : isWithin(Role::Launch, Role::LaunchWithConfig) ? CallKind::Launch
           : role == Role::LaunchGraph                      ? CallKind::Graph
           : isWithin(Role::Upload, Role::BatchCopy)        ? CallKind::Copy
           : isWithin(Role::Memset, Role::Memset2D)         ? CallKind::Memset
           : role == Role::MapHost                          ? CallKind::Other
           : isWithin(Role::Allocate, Role::MapExternal)    ? CallKind::Allocate
           : isWithin(Role::Free, Role::FreeResource)       ? CallKind::Free
           : isWithin(Role::Wait, Role::Poll)               ? CallKind::Wait
                                                            : CallKind::Other;
}

template <class Narrow>
Narrow saturated(std::uint64_t value)
{
    return static_cast<Narrow>(std::min<std::uint64_t>(value, std::numeric_limits<Narrow>::max()));
}

class Recorder;

struct ThreadState {
    /// After a fork, the rest is of the parent's log.
    const Recorder* owner = nullptr;
    std::uint16_t id = 0;
    CallSites::ThreadCache sites = {};
    /// The GPU has work from this thread that it has not waited for.
    bool hasLaunched = false;
    /// Its last call, if that was a poll which found the GPU busy.
    std::optional<std::uint64_t> poll = {};
};

/// One call, from before it is made until it has been logged.
struct Call {
    const Entry& entry;
    const Words& arguments;
    ThreadState& thread;
    std::int64_t enteredNs = 0;
    LoggedCall logged = {};
    std::uint64_t number = 0;
    /// As the legacy forms of the driver's functions take it.
    Word stream = legacyStream;
    GpuTimer::Pair events = {};
    bool isTimed = false;
    bool isWanted = false;
    std::uint64_t guardBytes = 0;

    Role role() const { return entry.function->role; }
};

class Recorder {
public:
    Recorder(const std::string& folder, const Request& request, std::vector<std::string> variables)
        : m_request(request), m_log(folder), m_replay(folder), m_variables(std::move(variables))
    {
    }

    bool isOpen() const { return m_log.isOpen(); }

    Status handle(const Entry& entry, const Words& arguments, ThreadState& thread)
    {
        Call call{entry, arguments, thread, nowNs()};
        std::shared_lock mayCall(m_gate, std::defer_lock);
        if (m_request.task == Task::Replay) {
            const std::lock_guard queue(m_turnstile);
            mayCall.lock();
        }
        if (thread.owner != this)
            thread = {this, saturated<std::uint16_t>(m_threads++)};
        call.logged.kind = kindOf(call.role());
        // A runtime loads thousands of functions, and it is of no use to know from where.
        if (call.logged.kind != CallKind::Load)
            call.logged.site = m_sites.current(thread.sites, m_log, m_mutex);
        begin(call);
        if (call.isWanted && m_request.task == Task::Replay && !m_replay.isOver()) {
            mayCall.unlock();
            offerReplay(call);
            mayCall.lock();
        } else if (call.isWanted && m_request.task == Task::TimePinnedCopies) {
            timePinned(call);
        }

        const std::int64_t eventNs = nowNs();
        call.isTimed = call.events.start != 0 && driver().recordEvent(call.events.start, call.stream) == 0;
        call.logged.startNs = nowNs();
        const Status status = perform(call);
        const int error = errno;
        call.logged.endNs = nowNs();
        call.isTimed = call.isTimed && status == 0 && driver().recordEvent(call.events.end, call.stream) == 0;
        call.logged.eventNs = saturated<std::uint32_t>(call.logged.startNs - eventNs);
        finish(call, status);
        errno = error;
        return status;
    }

    /// For a call that is not logged. It takes no lock, since that may be a signal handler's.
    void contextMayEnd() { m_timer.abandon(); }

    void collectAtExit()
    {
        if (const std::unique_lock lock(m_mutex, std::try_to_lock); lock && m_captures == 0)
            m_timer.collect();
    }

private:
    void begin(Call& call)
    {
        LoggedCall& logged = call.logged;
        const std::lock_guard lock(m_mutex);
        std::uint16_t& function = m_functions[call.entry.function];
        function = function != 0 ? function : m_log.defineNext(Defines::Function, call.entry.function->name);
        logged.function = function;
        logged.thread = call.thread.id;
        logged.startNs = call.enteredNs;
        findStream(call);
        if (logged.kind == CallKind::Launch)
            describeLaunch(call);
        else if (logged.kind == CallKind::Copy)
            describeCopy(call);
        else if (logged.kind == CallKind::Memset)
            logged.bytes = static_cast<Word>(call.entry.function->size) *
                           (call.role() == Role::Memset ? call.arguments[2] : call.arguments[3] * call.arguments[4]);
        m_captures += call.role() == Role::BeginCapture ? 1 : 0;

        // Asking about an event would break a capture. Otherwise it is done while the GPU is busy, when it costs
        // nothing.
        constexpr std::size_t mostUncollected = 512;
        const bool willWait =
            (logged.kind == CallKind::Wait && call.role() != Role::Poll) || logged.direction == CopyDirection::Download;
        if (call.role() == Role::EndContext && m_captures == 0)
            m_timer.release();
        else if (call.role() == Role::EndContext)
            m_timer.abandon();
        else if (m_captures == 0 && ((willWait && std::exchange(call.thread.hasLaunched, false)) ||
                                     (m_timer.pending() >= mostUncollected && m_log.callCount() % 64 == 0)))
            m_timer.collect();
        const bool isGpuWork = logged.kind <= CallKind::Memset && call.role() != Role::BatchCopy;
        if (m_request.task == Task::Record && isGpuWork && logged.isCaptured == 0)
            call.events = m_timer.take();
        call.number = continuesPoll(call) ? call.thread.poll.value_or(0) : m_log.append(logged);
    }

    /// A loop that polls is logged as one wait.
    bool continuesPoll(const Call& call)
    {
        constexpr std::int64_t longestPauseNs = 20'000;
        const LoggedCall* last =
            call.role() == Role::Poll && call.thread.poll ? m_log.find(*call.thread.poll) : nullptr;
        return last != nullptr && last->site == call.logged.site && call.enteredNs - last->endNs < longestPauseNs;
    }

    void findStream(Call& call)
    {
        const int index = call.entry.function->stream;
        const bool hasConfig = call.role() == Role::LaunchWithConfig && call.arguments[0] != 0;
        const Word named = hasConfig    ? LaunchCall(call.entry, call.arguments).stream()
                           : index >= 0 ? call.arguments[static_cast<std::size_t>(index)]
                                        : 0;
        call.stream = named != 0 ? named : call.entry.isPerThread ? perThreadStream : legacyStream;
        const bool usesStream = index >= 0 || call.logged.kind <= CallKind::Memset;
        if (call.stream == legacyStream || !usesStream)
            return;
        const auto key = std::pair(call.stream, call.stream == perThreadStream ? call.thread.id : 0);
        call.logged.stream = m_streams.insert({key, saturated<std::uint16_t>(m_streams.size() + 1)}).first->second;
        if (int status = 0; m_captures > 0 && driver().isCapturing(call.stream, &status) == 0)
            call.logged.isCaptured = status != 0 ? 1 : 0;
    }

    void describeLaunch(Call& call)
    {
        if (call.role() == Role::LaunchWithConfig && call.arguments[0] == 0) {
            call.logged.kind = CallKind::Other;
            return;
        }
        const LaunchCall launch(call.entry, call.arguments);
        const LaunchShape shape = launch.shape();
        LoggedCall& logged = call.logged;
        logged.gridX = shape.grid[0];
        logged.gridYZ = {saturated<std::uint16_t>(shape.grid[1]), saturated<std::uint16_t>(shape.grid[2])};
        std::transform(shape.block.begin(), shape.block.end(), logged.block.begin(), saturated<std::uint16_t>);
        logged.sharedBytes = shape.sharedBytes;
        const Kernel& kernel = m_kernels.find(launch.function());
        logged.kernel = kernel.id;
        call.isWanted = kernel.hash == m_request.kernel && shape == m_request.shape && logged.isCaptured == 0;
    }

    void describeCopy(Call& call)
    {
        constexpr std::size_t mostTimedCopies = 64;
        const CopyCall copy(call.entry, call.arguments, m_allocations);
        LoggedCall& logged = call.logged;
        logged.bytes = copy.bytes();
        logged.direction = copy.direction();
        if (logged.direction != CopyDirection::Upload && logged.direction != CopyDirection::Download)
            return;
        logged.memory = copy.hostMemory();
        logged.hostAddress = copy.hostAddress();
        call.isWanted = m_request.task == Task::TimePinnedCopies && logged.memory == MemoryKind::Pageable &&
                        m_captures == 0 && m_timedCopies.size() < mostTimedCopies &&
                        m_timedCopies.insert({logged.direction, logged.bytes}).second;
    }

    void offerReplay(const Call& call)
    {
        const std::lock_guard queue(m_turnstile);
        const std::unique_lock alone(m_gate);
        // Synchronising would break another stream's capture.
        if (m_replay.isOver() || m_captures > 0)
            return;
        const LaunchCall launch(call.entry, call.arguments);
        Kernel& kernel = m_kernels.find(launch.function());
        m_kernels.describe(launch.function(), kernel);
        m_replay.serve({launch, call.stream, kernel, m_allocations, m_variables, static_cast<int>(m_threads)});
    }

    void timePinned(const Call& call)
    {
        const std::lock_guard lock(m_mutex);
        if (const auto timing = CopyCall(call.entry, call.arguments, m_allocations).timeAgainstPinned(call.stream))
            m_log.defineNext(Defines::CopyTiming, bytesOf(*timing));
    }

    Status perform(Call& call)
    {
        if (m_request.task == Task::ChangeShape && call.isWanted)
            return LaunchCall(call.entry, call.arguments).launch(m_request.newShape);
        if (m_request.task == Task::ReuseAllocations)
            return m_cache.call(call.entry, call.arguments);
        if (m_request.task != Task::Replay)
            return call.entry.call(call.arguments);
        Words guarded = call.arguments;
        call.guardBytes = addGuard(*call.entry.function, guarded);
        return call.entry.call(guarded);
    }

    void finish(Call& call, Status status)
    {
        LoggedCall& logged = call.logged;
        const std::lock_guard lock(m_mutex);
        const bool isStillBusy = call.role() == Role::Poll && status == notReady;
        logged.status = isStillBusy ? 0 : saturated<std::uint16_t>(static_cast<Word>(status));
        if (const char* text = nullptr;
            logged.status != 0 && m_statuses.insert(status).second && driver().errorText(status, &text) == 0)
            m_log.define(Defines::Error, logged.status, text);
        if (logged.kind == CallKind::Launch)
            finishLaunch(call);
        else if (status == 0)
            follow(call);
        if (call.role() == (status != 0 ? Role::BeginCapture : Role::EndCapture) ||
            (call.role() == Role::EndCapture && logged.isCaptured != 0))
            m_captures = std::max(m_captures - 1, 0);
        call.thread.hasLaunched = call.thread.hasLaunched || (call.isTimed && logged.kind != CallKind::Copy);
        m_timer.giveBack(call.events, call.isTimed, call.number);
        if (call.isTimed && !std::exchange(m_collectsAtExit, true))
            std::atexit(onExit);

        LoggedCall* stored = m_log.find(call.number);
        const bool isContinued = std::exchange(call.thread.poll, std::nullopt) == call.number;
        if (isStillBusy)
            call.thread.poll = call.number;
        if (stored == nullptr)
            return;
        logged.startNs = isContinued ? stored->startNs : logged.startNs;
        *stored = logged;
        // A short program may crash or call _exit() before there is another chance.
        if (m_log.callCount() < 256 && m_captures == 0 &&
            (logged.kind == CallKind::Wait || logged.direction == CopyDirection::Download))
            m_timer.collect();
        stored->recorderNs =
            isContinued ? 0 : saturated<std::uint32_t>(logged.startNs - call.enteredNs + nowNs() - logged.endNs);
    }

    void finishLaunch(Call& call)
    {
        // Below this no grid loses time by its size.
        constexpr double fewestThreads = 65536;
        const LaunchCall launch(call.entry, call.arguments);
        LoggedCall& logged = call.logged;
        Kernel& kernel = m_kernels.find(launch.function());
        m_kernels.describe(launch.function(), kernel);
        logged.kernel = kernel.id;
        if (kernel.logged != nullptr && logged.isCaptured == 0 && logged.status == 0)
            ++kernel.logged->launches;
        const double threads = 1.0 * logged.gridX * logged.gridYZ[0] * logged.gridYZ[1] * logged.block[0] *
                               logged.block[1] * logged.block[2];
        if (threads >= fewestThreads && logged.status == 0 && m_request.task == Task::Record) {
            const std::optional<std::vector<Word>> words = launch.argumentWords(kernel);
            logged.bytes = m_allocations.reachOf(words ? &*words : nullptr);
        }
    }

    void follow(Call& call)
    {
        LoggedCall& logged = call.logged;
        const DriverFunction& function = *call.entry.function;
        m_kernels.follow(function, call.arguments);
        const Allocation changed = m_allocations.follow(function, call.arguments, call.guardBytes);
        if (logged.kind == CallKind::Allocate || logged.kind == CallKind::Free) {
            logged.bytes = changed.bytes;
            logged.memory = changed.kind;
        }
        if (function.role == Role::GetVariable && m_variableNames.insert(pointerAt<char>(call.arguments[3])).second)
            m_log.defineNext(Defines::Variable, pointerAt<char>(call.arguments[3]));
        if (m_request.task == Task::Replay && (function.role == Role::LoadFile || function.role == Role::LoadImage)) {
            for (std::string& name : variablesLoadedBy(function, call.arguments))
                m_variables.push_back(std::move(name));
        }
        // Only page-locked and pageable memory can be read here whatever the GPU is doing.
        if (logged.direction == CopyDirection::Upload && logged.memory != MemoryKind::Managed &&
            logged.bytes <= 65536) {
            if (const Word target = CopyCall(call.entry, call.arguments, m_allocations).target(); target != 0)
                m_allocations.noteUpload(target, pointerAt(logged.hostAddress), logged.bytes);
        }
    }

    static void onExit();

    const Request m_request;
    std::atomic<std::uint64_t> m_threads = 0;
    /// Every call shares it in a replay, which takes it alone to keep the other threads from the GPU.
    std::shared_mutex m_gate;
    /// Held while waiting at the gate, since threads that share it in turns would otherwise keep a replay out for good.
    std::mutex m_turnstile;
    AllocationCache m_cache;

    /// Guards the rest.
    std::mutex m_mutex;
    LogWriter m_log;
    GpuTimer m_timer{m_log};
    KernelTable m_kernels{m_log};
    CallSites m_sites;
    Allocations m_allocations;
    Replay m_replay;
    std::vector<std::string> m_variables;
    std::unordered_map<const DriverFunction*, std::uint16_t> m_functions;
    /// By handle, and for a thread's own stream by thread.
    std::map<std::pair<Word, int>, std::uint16_t> m_streams;
    std::set<Status> m_statuses;
    std::set<std::string> m_variableNames;
    std::set<std::pair<CopyDirection, std::uint64_t>> m_timedCopies;
    int m_captures = 0;
    bool m_collectsAtExit = false;
};

/// Never destroyed, since the program's threads and destructors call the driver to the very end.
std::atomic<Recorder*> active = nullptr;

/// It is registered after the runtime's own handler, and so runs while the driver is still there.
void Recorder::onExit()
{
    if (Recorder* recorder = active)
        recorder->collectAtExit();
}

void start()
{
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    const char* folder = std::getenv(folderVariable);
    const std::string content =
        active == nullptr && folder != nullptr ? wholeFile(folder + std::string("/") + requestFile) : "";
    Request request{0};
    std::memcpy(&request, content.data(), content.size() >= sizeof(request) ? sizeof(request) : 0);
    if (request.magic != logMagic)
        return;
    std::vector<std::string> variables;
    for (std::size_t offset = sizeof(request); offset < content.size(); offset += variables.back().size() + 1)
        variables.emplace_back(&content[offset]);
    if (auto recorder = std::make_unique<Recorder>(folder, request, std::move(variables)); recorder->isOpen())
        active = recorder.release();
    // A forked child must not write into its parent's log.
    ::pthread_atfork(nullptr, nullptr, [] { active = nullptr; });
}

/// Not a thread_local object, which would be gone when a static destructor frees its GPU memory.
ThreadState& threadState()
{
    static const pthread_key_t key = [] {
        pthread_key_t created{};
        ::pthread_key_create(&created, [](void* state) { delete static_cast<ThreadState*>(state); });
        return created;
    }();
    if (::pthread_getspecific(key) == nullptr)
        ::pthread_setspecific(key, new ThreadState);
    return *static_cast<ThreadState*>(::pthread_getspecific(key));
}

} // namespace

Status intercept(const Entry& entry, const Words& arguments)
{
    // A driver may call its own exported functions.
    static thread_local bool isInside = false;
    if (entry.function->role == Role::Initialise && !isInside)
        start();
    Recorder* recorder = active;
    if (recorder != nullptr && isInside && entry.function->role == Role::EndContext)
        recorder->contextMayEnd();
    if (recorder == nullptr || isInside)
        return entry.call(arguments);
    isInside = true;
    const Status status = recorder->handle(entry, arguments, threadState());
    isInside = false;
    return status;
}

} // namespace jetdyno::recorder
