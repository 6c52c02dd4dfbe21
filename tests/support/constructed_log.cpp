#include "tests/support/constructed_log.h"

#include <cstring>

namespace jetdyno::test {
namespace {

using namespace recorder;

template <class Value>
std::string rawBytesOf(const Value& value)
{
    return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

} // namespace

std::uint16_t ConstructedLog::define(Defines type, const std::string& content)
{
    const auto [entry, isNew] = m_ids.insert({{type, content}, static_cast<std::uint16_t>(m_ids.size() + 1)});
    if (isNew) {
        m_definitions +=
            rawBytesOf(Definition{type, entry->second, static_cast<std::uint32_t>(content.size())}) + content;
        m_definitions.resize((m_definitions.size() + 7) / 8 * 8);
    }
    return entry->second;
}

LoggedCall& ConstructedLog::call(int site, CallKind kind, const std::string& function, double us)
{
    LoggedCall& added = m_calls.emplace_back();
    added.kind = kind;
    added.function = define(Defines::Function, function);
    added.site = define(Defines::Site, rawBytesOf(StackFrame{0, static_cast<std::uint64_t>(site)}));
    added.startNs = m_nowNs;
    work(us);
    added.endNs = m_nowNs;
    return added;
}

void ConstructedLog::runOnGpu(std::int64_t readyNs, double us)
{
    LoggedCall& last = m_calls.back();
    const std::int64_t firstEventNs = std::max(last.startNs, m_gpuDoneNs);
    m_gpuDoneNs = std::max(readyNs, m_gpuDoneNs) + static_cast<std::int64_t>(us * 1e3);
    last.clock = 1;
    last.gpuStartNs = firstEventNs + firstEventNs / 50'000 - 777'000'000'000;
    last.gpuTicks = static_cast<std::uint32_t>(m_gpuDoneNs - firstEventNs);
}

LoggedCall& ConstructedLog::launch(int site, const std::string& kernel, double gpuUs, Dim3 block, Dim3 grid)
{
    LoggedCall& added = call(site, CallKind::Launch, "cuLaunchKernel", launchUs);
    added.kernel = define(Defines::Kernel, rawBytesOf(LoggedKernel{1, 32, 0, 0, 1024, 87, 87}) + kernel);
    added.gridX = grid.x;
    added.gridYZ = {static_cast<std::uint16_t>(grid.y), 1};
    added.block = {static_cast<std::uint16_t>(block.x), static_cast<std::uint16_t>(block.y), 1};
    runOnGpu(m_nowNs, gpuUs);
    return added;
}

LoggedCall& ConstructedLog::copy(int site, CopyDirection direction, double us, MemoryKind memory, std::uint64_t host)
{
    LoggedCall& added = call(site, CallKind::Copy, "cuMemcpy", 0);
    added.direction = direction;
    added.memory = memory;
    added.bytes = 1'000'000;
    added.hostAddress = host != 0 ? host : site;
    runOnGpu(m_nowNs, us);
    added.endNs = m_nowNs = m_gpuDoneNs;
    return added;
}

LoggedCall& ConstructedLog::synchronise(int site)
{
    constexpr double wakeUpUs = 5;
    return call(site, CallKind::Wait, "cuCtxSynchronize",
                std::max(static_cast<double>(m_gpuDoneNs - m_nowNs) / 1e3, 0.0) + wakeUpUs);
}

std::string ConstructedLog::packed() const
{
    std::string bytes = rawBytesOf(LogHeader{logMagic, 1, m_definitions.size(), m_calls.size()}) + m_definitions;
    for (const LoggedCall& each : m_calls)
        bytes += rawBytesOf(each);
    return bytes;
}

Recording ConstructedLog::recording() const
{
    return readPackedLog(packed(), std::max(m_nowNs, m_gpuDoneNs));
}

Recording readPackedLog(std::string_view packed, std::int64_t durationNs)
{
    LogHeader header;
    if (packed.size() >= sizeof(header))
        std::memcpy(static_cast<void*>(&header), packed.data(), sizeof(header));
    const LogSource source = [&](std::uint64_t offset, std::size_t bytes) {
        const std::uint64_t start =
            offset == 0 ? 0 : sizeof(header) + (offset == callsOffset ? header.definitionBytes : 0);
        return std::string(packed.substr(std::min<std::uint64_t>(start, packed.size()), bytes));
    };
    Recording recording;
    recording.id = "2026-01-01T00:00:00.000Z";
    recording.program = {{"/opt/secret/app", "--secret"}, "/home/secret"};
    recording.durationNs = durationNs;
    LogReader reader(recording, 0);
    reader.add(source);
    std::vector<CallSite> sites;
    for (const CallStack& stack : reader.stacks())
        sites.push_back(
            {"main", "/home/secret/app.cu", stack.empty() ? 0 : static_cast<int>(stack.front().second % 10'000)});
    reader.finish(sites, true);
    return recording;
}

} // namespace jetdyno::test
