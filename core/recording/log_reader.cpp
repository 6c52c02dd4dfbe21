#include "core/recording/log_reader.h"

#include "core/code/demangling.h"
#include "core/recording/gpu_clock.h"
#include "core/support/files.h"
#include "core/support/lists.h"
#include "core/support/units.h"

#include <fmt/core.h>

#include <cstring>
#include <unordered_map>

namespace jetdyno {
namespace {

using namespace recorder;

/// Zeros where the bytes end before it.
template <class Value>
Value valueIn(std::string_view bytes, std::size_t offset = 0)
{
    Value value{};
    if (offset + sizeof(value) <= bytes.size())
        std::memcpy(static_cast<void*>(&value), bytes.data() + offset, sizeof(value));
    return value;
}

LogHeader headerOf(const LogSource& log)
{
    const auto header = valueIn<LogHeader>(log(0, sizeof(LogHeader)));
    constexpr std::uint64_t mostCalls = std::uint64_t{1} << 50U;
    return header.magic == logMagic && header.calls < mostCalls && header.lostCalls < mostCalls ? header : LogHeader{};
}

template <class Enum>
bool isNamed(Enum value)
{
    return static_cast<std::size_t>(value) < Names<Enum>::all.size();
}

/// The index of `key`'s item in `list`, to which `item` is added the first time.
template <class Item>
int indexOf(std::map<int, int>& indices, int key, std::vector<Item>& list, const Item& item)
{
    const auto [entry, isNew] = indices.insert({key, static_cast<int>(list.size())});
    if (isNew)
        list.push_back(item);
    return entry->second;
}

std::vector<double> toMilliseconds(const std::array<std::int64_t, LoggedCopyTiming::rounds>& nanoseconds)
{
    std::vector<double> times;
    for (const std::int64_t each : nanoseconds)
        times.push_back(static_cast<double>(each) / 1e6);
    return times;
}

std::string counted(std::int64_t count, const char* one, const char* several)
{
    return fmt::format("{} {}", formatCount(static_cast<double>(count)), count == 1 ? one : several);
}

} // namespace

/// What the ids of one log stand for.
struct LogReader::Process {
    int number = 0;
    std::map<int, std::string> functions = {};
    std::map<int, std::string> binaries = {};
    std::map<int, std::string> errors = {};
    std::map<int, int> kernels = {};
    std::map<int, int> stacks = {};
    std::map<int, int> threads = {};
    std::map<int, int> streams = {};
    /// By the bytes of a LoggedCall without its times.
    std::unordered_map<std::string, int> operations = {};
    /// The size of the last download to each address, until that is uploaded.
    std::unordered_map<std::uint64_t, std::uint64_t> downloads = {};
    std::map<int, std::vector<EventTimes>> timedByClock = {};
};

LogSource logFile(const std::string& path)
{
    return [path](std::uint64_t offset, std::size_t bytes) { return readFilePart(path, offset, bytes); };
}

LogProgress progressOf(const LogSource& log)
{
    const std::uint64_t calls = headerOf(log).calls;
    const auto last = valueIn<LoggedCall>(calls > 0 ? log(offsetOfCall(calls - 1), sizeof(LoggedCall)) : "");
    return {calls, last.startNs, calls > 0 && last.endNs == 0};
}

void LogReader::add(const LogSource& log)
{
    const LogHeader header = headerOf(log);
    if (header.calls == 0)
        return;
    Process process{m_processes++};
    const std::string definitions =
        log(definitionsOffset, std::min<std::size_t>(header.definitionBytes, mostDefinitionBytes));
    for (std::size_t offset = 0; offset + sizeof(Definition) <= definitions.size();) {
        const auto definition = valueIn<Definition>(definitions, offset);
        define(process, definition,
               std::string_view(definitions).substr(offset + sizeof(Definition), definition.bytes));
        offset += sizeof(Definition) + (std::size_t{definition.bytes} + 7) / 8 * 8;
    }

    const std::uint64_t dropped = header.calls - std::min(header.calls, keptFirstCalls + keptLastCalls);
    const std::string calls = log(callsOffset, (header.calls - dropped) * sizeof(LoggedCall));
    for (std::uint64_t kept = 0; kept < calls.size() / sizeof(LoggedCall); ++kept) {
        const std::size_t before = m_recording.calls.size();
        addCall(process,
                valueIn<LoggedCall>(calls, offsetOfCall(kept < keptFirstCalls ? kept : kept + dropped) - callsOffset));
        if (dropped > 0 && kept == keptFirstCalls && m_recording.calls.size() > before)
            m_recording.unbrokenFromNs = std::max(m_recording.unbrokenFromNs, m_recording.calls.back().startNs);
    }
    m_recording.droppedCalls += static_cast<std::int64_t>(dropped);
    m_lostCalls += static_cast<std::int64_t>(header.lostCalls);
    for (const auto& [clock, timed] : process.timedByClock)
        alignGpuTimes(m_recording.calls, timed);
}

void LogReader::define(Process& process, const Definition& definition, std::string_view content)
{
    const int id = definition.id;
    if (definition.type == Defines::Function) {
        process.functions[id] = content;
    } else if (definition.type == Defines::Binary) {
        process.binaries[id] = content;
    } else if (definition.type == Defines::Error) {
        process.errors[id] = content;
    } else if (definition.type == Defines::Variable) {
        addOnce(m_recording.variables, std::string(content));
    } else if (definition.type == Defines::Site) {
        process.stacks[id] = static_cast<int>(m_stacks.size());
        CallStack& stack = m_stacks.emplace_back();
        for (std::size_t offset = 0; offset + sizeof(StackFrame) <= content.size() && stack.size() < 64;
             offset += sizeof(StackFrame)) {
            const auto frame = valueIn<StackFrame>(content, offset);
            stack.emplace_back(process.binaries[static_cast<std::uint16_t>(frame.binary)], frame.address);
        }
    } else if (definition.type == Defines::Kernel && content.size() > sizeof(LoggedKernel)) {
        const auto logged = valueIn<LoggedKernel>(content);
        const std::string symbol(content.substr(sizeof(LoggedKernel)));
        std::vector<RecordedKernel>& kernels = m_recording.kernels;
        auto kernel = findWhere(kernels, [&](const RecordedKernel& each) { return each.symbol == symbol; });
        if (kernel == kernels.end())
            kernel = kernels.insert(kernel, {symbol, demangle(symbol).name});
        kernel->resources = {std::clamp(logged.registers, 1, 255), std::clamp(logged.sharedBytes, 0, 1 << 24),
                             std::max(logged.localBytes, 0), std::max(logged.mostThreads, 0)};
        kernel->launches += static_cast<std::int64_t>(logged.launches % (std::uint64_t{1} << 44U));
        kernel->isFromOlderPtx = logged.ptxVersion > 0 && logged.ptxVersion / 10 < logged.binaryVersion / 10;
        process.kernels[id] = static_cast<int>(kernel - kernels.begin());
    } else if (definition.type == Defines::CopyTiming) {
        const auto logged = valueIn<LoggedCopyTiming>(content);
        m_recording.copyTimings.push_back({logged.isUpload != 0 ? CopyDirection::Upload : CopyDirection::Download,
                                           logged.bytes, toMilliseconds(logged.pageableNs),
                                           toMilliseconds(logged.pinnedNs)});
    }
}

void LogReader::addCall(Process& process, const LoggedCall& logged)
{
    constexpr std::int64_t farthestNs = std::int64_t{1} << 56U;
    const std::int64_t endOfRunNs = m_startNs + m_recording.durationNs;
    const std::int64_t endNs = logged.endNs != 0 ? std::min(logged.endNs, endOfRunNs) : endOfRunNs;
    if (logged.startNs < m_startNs || endNs < logged.startNs || !isNamed(logged.kind) || !isNamed(logged.direction) ||
        !isNamed(logged.memory) || logged.gpuStartNs < -farthestNs || logged.gpuStartNs > farthestNs) {
        ++m_lostCalls;
        return;
    }
    RecordedCall call{operationOf(process, logged), logged.startNs - m_startNs, endNs - logged.startNs,
                      logged.recorderNs};
    if (logged.endNs == 0)
        m_unfinished.emplace_back(call.operation, call.durationNs);
    if (const Operation& operation = m_recording.operationOf(call); logged.clock != 0 && operation.isGpuWork()) {
        call.gpuStartNs = logged.gpuStartNs;
        call.gpuNs = std::max<std::int64_t>(std::int64_t{logged.gpuTicks} * (logged.isLong != 0 ? 1000 : 1), 1);
        process.timedByClock[logged.clock].push_back(
            {m_recording.calls.size(), call.startNs - logged.eventNs, operation.kind == CallKind::Launch});
    }
    m_recording.calls.push_back(call);
}

int LogReader::operationOf(Process& process, const LoggedCall& logged)
{
    bool returnsDownload = false;
    if (logged.direction == CopyDirection::Download)
        process.downloads[logged.hostAddress] = logged.bytes;
    else if (logged.direction == CopyDirection::Upload && process.downloads.count(logged.hostAddress) > 0)
        returnsDownload = process.downloads.extract(logged.hostAddress).mapped() == logged.bytes;
    LoggedCall key = logged;
    key.startNs = key.endNs = key.gpuStartNs = 0;
    key.gpuTicks = key.recorderNs = key.eventNs = key.clock = key.isLong = 0;
    key.hostAddress = returnsDownload ? 1 : 0;
    const auto [entry, isNew] = process.operations.try_emplace({reinterpret_cast<const char*>(&key), sizeof(key)},
                                                               static_cast<int>(m_recording.operations.size()));
    if (!isNew)
        return entry->second;

    Operation& operation =
        m_recording.operations.emplace_back(Operation{process.functions[logged.function], logged.kind});
    operation.thread = indexOf(process.threads, logged.thread, m_recording.threads, {process.number, logged.thread});
    if (logged.kind <= CallKind::Memset || logged.stream != 0)
        operation.stream =
            indexOf(process.streams, logged.stream, m_recording.streams, {process.number, logged.stream});
    operation.stack = process.stacks[logged.site];
    operation.bytes = logged.bytes;
    operation.direction = logged.direction;
    operation.memory = logged.memory;
    operation.returnsDownload = returnsDownload;
    operation.isCaptured = logged.isCaptured != 0;
    if (logged.status != 0)
        operation.error = process.errors.insert({logged.status, fmt::format("error {}", logged.status)}).first->second;
    if (logged.kind == CallKind::Launch) {
        // A first launch that never returned has not had its kernel defined.
        operation.kernel = indexOf(process.kernels, logged.kernel, m_recording.kernels, {"", "an unnamed kernel"});
        for (const auto& [binary, address] : m_stacks[static_cast<std::size_t>(operation.stack)])
            addOnce(m_recording.kernels[static_cast<std::size_t>(operation.kernel)].binaries, binary);
        const auto toInt = [](std::uint32_t value) {
            return static_cast<int>(std::min<std::uint32_t>(value, INT32_MAX));
        };
        operation.geometry = {{toInt(logged.gridX), logged.gridYZ[0], logged.gridYZ[1]},
                              {logged.block[0], logged.block[1], logged.block[2]},
                              toInt(logged.sharedBytes)};
    }
    return entry->second;
}

void LogReader::finish(const std::vector<CallSite>& sites, bool wasTimed)
{
    std::map<std::string, int> indices;
    for (Operation& operation : m_recording.operations) {
        const auto stack = static_cast<std::size_t>(operation.stack);
        if (stack >= sites.size() || sites[stack].function.empty())
            continue;
        const auto [entry, isNew] =
            indices.insert({sites[stack].file + describe(sites[stack]), m_recording.sites.size()});
        if (isNew)
            m_recording.sites.push_back(sites[stack]);
        operation.site = entry->second;
    }
    std::stable_sort(m_recording.calls.begin(), m_recording.calls.end(),
                     [](const RecordedCall& left, const RecordedCall& right) { return left.startNs < right.startNs; });
    addNotes(wasTimed);
}

void LogReader::addNotes(bool wasTimed)
{
    std::vector<std::string>& notes = m_recording.notes;
    // A signal finds most programs in some call.
    constexpr std::int64_t noticeableNs = 1'000'000'000;
    for (const auto& [index, durationNs] : m_unfinished) {
        const Operation& operation = m_recording.operations[static_cast<std::size_t>(index)];
        if (durationNs >= noticeableNs)
            notes.push_back(fmt::format(
                "It had hung in {}{} for {}{}.", operation.function,
                operation.site < 0
                    ? ""
                    : ", called by " + describe(m_recording.sites[static_cast<std::size_t>(operation.site)]) + ",",
                formatDuration(static_cast<double>(durationNs) / 1e6),
                operation.waits() ? ", waiting for work on the GPU that did not end" : ""));
    }
    const auto untimed = countWhere(m_recording.calls, [&](const RecordedCall& call) {
        return wasTimed && call.gpuNs == 0 && m_recording.operationOf(call).isGpuWork();
    });
    const auto graphs = countWhere(m_recording.calls, [&](const RecordedCall& call) {
        return m_recording.operationOf(call).kind == CallKind::Graph;
    });
    if (untimed > 0)
        notes.push_back(fmt::format("{} no time on the GPU: the program or its context ended first, or the driver took "
                                    "several copies at once.",
                                    counted(untimed, "call has", "calls have")));
    if (graphs > 0)
        notes.push_back(counted(graphs, "launch of a graph is", "launches of graphs are") +
                        " timed whole; the kernels within a graph are not seen.");
    if (m_recording.droppedCalls > 0)
        notes.push_back(fmt::format("A recording keeps a process's first {} calls and its last {}, so {} in between "
                                    "count only among the kernels' launches.",
                                    formatCount(keptFirstCalls), formatCount(keptLastCalls),
                                    formatCount(static_cast<double>(m_recording.droppedCalls))));
    if (m_lostCalls > 0)
        notes.push_back(counted(m_lostCalls, "call was", "calls were") +
                        " lost: the folder for temporary files was full, or a process outlived the program.");
}

} // namespace jetdyno
