#include "core/trial/recording.h"

#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

std::string withoutFolder(const std::string& path)
{
    return path.substr(path.rfind('/') + 1);
}

} // namespace

std::string Program::name() const
{
    return command.empty() ? "" : withoutFolder(command.front());
}

std::string toText(const Program& program)
{
    std::vector<std::string> parts;
    for (const auto& [name, value] : program.environment)
        parts.push_back(quotedForShell(name) + "=" + quotedForShell(value));
    std::transform(program.command.begin(), program.command.end(), std::back_inserter(parts), quotedForShell);
    return join(parts, " ");
}

std::string describe(const CallSite& site)
{
    return site.line == 0 ? site.function
                          : fmt::format("{} ({}:{})", site.function, withoutFolder(site.file), site.line);
}

bool Operation::waits() const
{
    // The driver stages an upload from pageable memory and returns, and so it does a copy within the device.
    const bool isBlockingCopy =
        isTransfer() &&
        (!contains(function, "Async") || (direction == CopyDirection::Download && memory == MemoryKind::Pageable));
    return !isCaptured && (kind == CallKind::Wait || isBlockingCopy);
}

std::string Recording::titleOf(const Operation& operation) const
{
    const std::string size = operation.bytes > 0 ? " of " + formatBytes(static_cast<double>(operation.bytes)) : "";
    if (operation.kernel >= 0)
        return kernels[static_cast<std::size_t>(operation.kernel)].name;
    if (operation.isTransfer())
        return nameOf(operation.direction) + size;
    return operation.kind == CallKind::Copy || operation.kind == CallKind::Memset ? nameOf(operation.kind) + size
           : operation.kind == CallKind::Graph                                    ? "graph"
                                                                                  : operation.function + size;
}

std::string Recording::threadName(int index) const
{
    const RecordedThread& named = threads.at(static_cast<std::size_t>(index));
    return fmt::format("thread {}{}", named.thread + 1,
                       threads.back().process > 0 ? fmt::format(" of process {}", named.process + 1) : "");
}

std::string Recording::streamName(int index) const
{
    const RecordedStream& named = streams.at(static_cast<std::size_t>(index));
    return (named.stream == 0 ? "default stream" : fmt::format("stream {}", named.stream)) +
           (!threads.empty() && threads.back().process > 0 ? fmt::format(" of process {}", named.process + 1) : "");
}

} // namespace jetdyno
