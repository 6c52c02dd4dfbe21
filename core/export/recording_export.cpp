#include "core/export/recording_export.h"

#include "core/export/csv_table.h"
#include "core/recording/recorded_launch.h"
#include "core/support/json_support.h"

namespace jetdyno {
namespace {

constexpr std::string_view traceStart = R"({"otherData":{"writer":"jetdyno )";

CallSite siteOf(const Recording& recording, const Operation& operation, const std::set<Private>& included)
{
    CallSite site = operation.site < 0 ? CallSite{} : recording.sites[static_cast<std::size_t>(operation.site)];
    site.file.erase(0, included.count(Private::Paths) > 0 ? 0 : site.file.rfind('/') + 1);
    return site;
}

void addSite(CsvTable& table, const CallSite& site)
{
    table.text("caller", site.function);
    table.text("file", site.file);
    table.count("line", site.line, site.line > 0);
}

void addKernelCells(CsvTable& table, const RecordedKernel& kernel, const KernelProfile& profile,
                    const LaunchGeometry& geometry)
{
    table.text("kernel", kernel.name);
    table.text("symbol", kernel.symbol);
    table.count("launches", kernel.launches);
    table.text("block", toText(geometry.block));
    table.text("grid", toText(geometry.grid));
    table.count("geometries", profile.geometries);
    table.count("registers", kernel.resources.registers);
    table.count("shared_bytes", std::int64_t{kernel.resources.sharedBytes} + geometry.sharedBytes);
    const bool isTimed = profile.times.count > 0;
    table.number("kernel_median_ms", profile.times.median, isTimed);
    table.number("kernel_min_ms", profile.times.minimum, isTimed);
    table.number("kernel_p99_ms", profile.times.p99, isTimed);
    table.number("launches_per_frame", profile.launchesPerFrame);
    table.number("per_frame_ms", profile.frameMs, isTimed);
}

void addCallCells(CsvTable& table, const Recording& recording, const RecordedCall& call, const Operation& operation,
                  std::size_t frame)
{
    const auto inMs = [](std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e6; };
    const bool isLaunch = operation.kernel >= 0;
    table.count("frame", static_cast<std::int64_t>(frame), frame > 0);
    table.text("thread", recording.threads.empty() ? "" : recording.threadName(operation.thread));
    table.text("stream", operation.stream < 0 ? "" : recording.streamName(operation.stream));
    table.text("kind", nameOf(operation.kind));
    table.text("function", operation.function);
    table.text("kernel", isLaunch ? recording.titleOf(operation) : "");
    table.number("start_ms", inMs(call.startNs));
    table.number("duration_ms", inMs(call.durationNs));
    table.number("gpu_start_ms", inMs(call.gpuStartNs), call.gpuNs > 0);
    table.number("gpu_ms", inMs(call.gpuNs), call.gpuNs > 0);
    table.text("block", isLaunch ? toText(operation.geometry.block) : "");
    table.text("grid", isLaunch ? toText(operation.geometry.grid) : "");
    table.count("bytes", static_cast<std::int64_t>(operation.bytes), !isLaunch && operation.bytes > 0);
    table.text("direction", nameOf(operation.direction));
    table.text("memory", nameOf(operation.memory));
    table.text("error", operation.error);
}

/// The members that all events of one operation share, without the braces around them.
std::string traceMembersOf(const Recording& recording, const Operation& operation, const std::set<Private>& included)
{
    Json details = {{"function", operation.function}};
    if (operation.kernel >= 0)
        details.update({{"block", toText(operation.geometry.block)}, {"grid", toText(operation.geometry.grid)}});
    if (operation.memory != MemoryKind::None)
        details["memory"] = operation.memory;
    if (!operation.error.empty())
        details["error"] = operation.error;
    if (const CallSite site = siteOf(recording, operation, included); operation.site >= 0)
        details["caller"] =
            site.line > 0 ? fmt::format("{} ({}:{})", site.function, site.file, site.line) : site.function;
    const std::string text = dump({{"name", recording.titleOf(operation)}, {"cat", operation.kind}, {"args", details}});
    return text.substr(1, text.size() - 2);
}

} // namespace

std::string kernelsCsv(const Recording& recording, const std::set<Private>& included)
{
    CsvTable table;
    addKernelCells(table, {}, {}, {});
    addSite(table, {});
    table.endHeader();
    for (const KernelProfile& kernel : profileOf(recording).kernels) {
        const Operation& operation = recording.operations[static_cast<std::size_t>(kernel.operation)];
        addKernelCells(table, recording.kernels[static_cast<std::size_t>(kernel.kernel)], kernel, operation.geometry);
        addSite(table, siteOf(recording, operation, included));
        table.endRow();
    }
    return table.content();
}

std::string callsCsv(const Recording& recording, const std::set<Private>& included)
{
    CsvTable table;
    addCallCells(table, {}, {}, {}, 0);
    addSite(table, {});
    table.endHeader();
    const std::vector<std::size_t> firstCalls = findFrames(recording).firstCalls;
    for (std::size_t index = 0; index < recording.calls.size(); ++index) {
        const RecordedCall& call = recording.calls[index];
        const auto next = std::upper_bound(firstCalls.begin(), firstCalls.end(), index);
        addCallCells(table, recording, call, recording.operationOf(call),
                     next == firstCalls.end() ? 0 : static_cast<std::size_t>(next - firstCalls.begin()));
        addSite(table, siteOf(recording, recording.operationOf(call), included));
        table.endRow();
    }
    return table.content();
}

std::string toChromeTrace(const Recording& recording, const std::set<Private>& included)
{
    // The format has only processes and threads, so these stand for groups of tracks.
    constexpr int cpu = 1;
    constexpr int gpu = 2;
    constexpr int board = 3;
    std::string text = fmt::format(R"({}{}","command":{}}},"displayTimeUnit":"ns","traceEvents":[)", traceStart,
                                   JETDYNO_VERSION, dump(repeatCommand(recording, included)));
    const auto name = [&](const char* what, int group, std::size_t track, const std::string& title) {
        text +=
            dump({{"ph", "M"}, {"name", what}, {"pid", group}, {"tid", track}, {"args", {{"name", title}}}}) + ",\n";
    };
    const auto span = [&](std::string_view members, int group, int track, std::int64_t startNs,
                          std::int64_t durationNs) {
        text += fmt::format(R"({{"ph":"X",{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}}},{})", members, group, track,
                            static_cast<double>(startNs) / 1e3, static_cast<double>(durationNs) / 1e3, '\n');
    };
    name("process_name", cpu, 0, recording.program.name());
    name("process_name", gpu, 0, "GPU");
    name("process_name", board, 0, "Sensors");
    name("thread_name", cpu, 1, "frames");
    for (std::size_t index = 0; index < recording.threads.size(); ++index)
        name("thread_name", cpu, index + 2, recording.threadName(static_cast<int>(index)));
    for (std::size_t index = 0; index < recording.streams.size(); ++index)
        name("thread_name", gpu, index + 1, recording.streamName(static_cast<int>(index)));

    const std::vector<std::int64_t> bounds = findFrames(recording).boundsNs;
    for (std::size_t frame = 1; frame < bounds.size(); ++frame)
        span(fmt::format(R"("name":"frame {}")", frame), cpu, 1, bounds[frame - 1], bounds[frame] - bounds[frame - 1]);
    std::vector<std::string> members;
    for (const Operation& operation : recording.operations)
        members.push_back(traceMembersOf(recording, operation, included));
    for (const RecordedCall& call : recording.calls) {
        const Operation& operation = recording.operationOf(call);
        const std::string& own = members[static_cast<std::size_t>(call.operation)];
        span(own, cpu, operation.thread + 2, call.startNs, call.durationNs);
        if (call.gpuNs > 0)
            span(own, gpu, operation.stream + 1, call.gpuStartNs, call.gpuNs);
    }
    for (const Reading& reading : recording.readings) {
        for (const auto& [sensor, value] : reading.values)
            text += dump({{"ph", "C"},
                          {"name", trimmed(nameOf(sensor.quantity) + " " + sensor.name)},
                          {"pid", board},
                          {"ts", reading.atMs * 1e3},
                          {"args", {{"value", value}}}}) +
                    ",\n";
    }
    return text.replace(text.size() - 2, 2, "]}\n");
}

bool isOwnChromeTrace(std::string_view start)
{
    return startsWith(start, traceStart);
}

std::string repeatCommand(const Recording& recording, const std::set<Private>& included)
{
    const bool showsFolders = included.count(Private::Paths) > 0;
    std::vector<std::string> parts{"jetdyno-cli", "record"};
    for (const std::string& word :
         wordsThatName(recording.program, {showsFolders, showsFolders, true, included.count(Private::Command) > 0}))
        parts.push_back(quotedForShell(word));
    return join(parts, " ");
}

} // namespace jetdyno
