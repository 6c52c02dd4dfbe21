#include "core/support/json_support.h"
#include "core/support/lists.h"
#include "core/trial/recording.h"

namespace jetdyno {
namespace {

/// Eleven days. Sums of a million such times need a double, but no single step overflows.
constexpr std::int64_t longestRecordingNs = 1'000'000'000'000'000;

/// A path or an argument may hold any bytes, and JSON only UTF-8.
template <class Convert>
Program withEachText(Program program, const Convert& convert)
{
    std::transform(program.command.begin(), program.command.end(), program.command.begin(), convert);
    program.folder = convert(program.folder);
    for (auto& [name, value] : program.environment)
        value = convert(value);
    return program;
}

/// One array for each member. Starts are differences, from the call before and from the call's own.
Json callsToJson(const std::vector<RecordedCall>& calls)
{
    Json json = Json::object();
    const auto column = [&](const char* key, const auto& valueOf) {
        Json::array_t values;
        values.reserve(calls.size());
        for (std::size_t index = 0; index < calls.size(); ++index)
            values.emplace_back(valueOf(calls[index], index > 0 ? calls[index - 1].startNs : 0));
        json[key] = std::move(values);
    };
    column("operation", [](const RecordedCall& call, std::int64_t) { return call.operation; });
    column("start_ns", [](const RecordedCall& call, std::int64_t lastNs) { return call.startNs - lastNs; });
    column("duration_ns", [](const RecordedCall& call, std::int64_t) { return call.durationNs; });
    column("recorder_ns", [](const RecordedCall& call, std::int64_t) { return call.recorderNs; });
    column("gpu_start_ns",
           [](const RecordedCall& call, std::int64_t) { return call.gpuNs > 0 ? call.gpuStartNs - call.startNs : 0; });
    column("gpu_ns", [](const RecordedCall& call, std::int64_t) { return call.gpuNs; });
    return json;
}

std::vector<RecordedCall> callsFromJson(const Json& json, std::size_t operations)
{
    std::vector<RecordedCall> calls(json.at("operation").size());
    const auto column = [&](const char* key, std::int64_t highest, const auto& take) {
        const Json& values = json.at(key);
        for (std::size_t index = 0; index < calls.size(); ++index) {
            const auto value = values.at(index).get<std::int64_t>();
            if (value < 0 || value > highest)
                throw InputError("a call's {} is out of range", key);
            take(calls[index], value);
        }
    };
    std::int64_t startNs = 0;
    column("operation", static_cast<std::int64_t>(operations) - 1,
           [](RecordedCall& call, std::int64_t value) { call.operation = static_cast<int>(value); });
    column("start_ns", longestRecordingNs, [&](RecordedCall& call, std::int64_t value) {
        call.startNs = startNs = std::min(startNs + value, longestRecordingNs);
    });
    column("duration_ns", longestRecordingNs, [](RecordedCall& call, std::int64_t value) { call.durationNs = value; });
    column("recorder_ns", longestRecordingNs, [](RecordedCall& call, std::int64_t value) { call.recorderNs = value; });
    column("gpu_ns", longestRecordingNs, [](RecordedCall& call, std::int64_t value) { call.gpuNs = value; });
    column("gpu_start_ns", longestRecordingNs,
           [](RecordedCall& call, std::int64_t value) { call.gpuStartNs = call.gpuNs > 0 ? call.startNs + value : 0; });
    return calls;
}

void requireConsistent(const Recording& recording)
{
    const auto isWithin = [](int index, int lowest, const auto& list) {
        return index >= lowest && index < static_cast<int>(list.size());
    };
    const bool holdsTogether = allOf(recording.operations, [&](const Operation& operation) {
        return isWithin(operation.thread, 0, recording.threads) && isWithin(operation.site, -1, recording.sites) &&
               isWithin(operation.stream, operation.isGpuWork() ? 0 : -1, recording.streams) &&
               isWithin(operation.kernel, operation.kind == CallKind::Launch ? 0 : -1, recording.kernels);
    });
    if (!holdsTogether || recording.program.command.empty() || recording.durationNs < 0 ||
        recording.durationNs > longestRecordingNs)
        throw InputError("the parts of a recording do not fit together");
}

} // namespace

void to_json(Json& json, const Program& program)
{
    const Program wide = withEachText(program, widenedToUtf8);
    json = {{"command", wide.command}, {"folder", wide.folder}, {"environment", wide.environment}};
}

void from_json(const Json& json, Program& program)
{
    json.at("command").get_to(program.command);
    json.at("folder").get_to(program.folder);
    json.at("environment").get_to(program.environment);
    program = withEachText(program, narrowedFromUtf8);
}

JSON_FIELDS(LaunchGeometry, geometry)
{
    // A launch that failed may have a side of 0, which parseDim3() refuses.
    const auto sidesOf = [](Dim3 size) { return std::array{size.x, size.y, size.z}; };
    const auto sizeOf = [](std::array<int, 3> sides) {
        return Dim3{std::max(sides[0], 0), std::max(sides[1], 0), std::max(sides[2], 0)};
    };
    fields.converted("grid", geometry.grid, sidesOf, sizeOf);
    fields.converted("block", geometry.block, sidesOf, sizeOf);
    fields.required("shared_bytes", geometry.sharedBytes);
}

JSON_FIELDS(RecordedKernel, kernel)
{
    fields.required("symbol", kernel.symbol);
    fields.required("name", kernel.name);
    fields.required("resources", kernel.resources);
    fields.required("launches", kernel.launches);
    fields.required("binaries", kernel.binaries);
    fields.required("from_older_ptx", kernel.isFromOlderPtx);
}

JSON_FIELDS(CallSite, site)
{
    fields.required("function", site.function);
    fields.required("file", site.file);
    fields.required("line", site.line);
}

JSON_FIELDS(RecordedThread, thread)
{
    fields.required("process", thread.process);
    fields.required("thread", thread.thread);
}

JSON_FIELDS(RecordedStream, stream)
{
    fields.required("process", stream.process);
    fields.required("stream", stream.stream);
}

JSON_FIELDS(Operation, operation)
{
    fields.required("function", operation.function);
    fields.required("kind", operation.kind);
    fields.required("thread", operation.thread);
    fields.required("stack", operation.stack);
    fields.optional("stream", operation.stream, operation.stream >= 0);
    fields.optional("site", operation.site, operation.site >= 0);
    fields.optional("bytes", operation.bytes, operation.bytes > 0);
    fields.optional("direction", operation.direction, operation.direction != CopyDirection::None);
    fields.optional("memory", operation.memory, operation.memory != MemoryKind::None);
    fields.optional("returns_download", operation.returnsDownload, operation.returnsDownload);
    fields.optional("kernel", operation.kernel, operation.kernel >= 0);
    fields.optional("geometry", operation.geometry, operation.kernel >= 0);
    fields.optional("captured", operation.isCaptured, operation.isCaptured);
    fields.optional("error", operation.error, !operation.error.empty());
}

JSON_FIELDS(CopyTiming, timing)
{
    fields.required("direction", timing.direction);
    fields.required("bytes", timing.bytes);
    fields.required("pageable_ms", timing.pageableMs);
    fields.required("pinned_ms", timing.pinnedMs);
}

JSON_FIELDS(Recording, recording)
{
    fields.required("id", recording.id);
    fields.required("program", recording.program);
    fields.required("digest", recording.digest);
    fields.required("exit_status", recording.exitStatus);
    fields.required("stopped", recording.wasStopped);
    fields.required("duration_ns", recording.durationNs);
    fields.required("power", recording.power);
    fields.required("notes", recording.notes);
    fields.required("dropped_calls", recording.droppedCalls);
    fields.required("unbroken_from_ns", recording.unbrokenFromNs);
    fields.required("kernels", recording.kernels);
    fields.required("sites", recording.sites);
    fields.required("threads", recording.threads);
    fields.required("streams", recording.streams);
    fields.required("variables", recording.variables);
    fields.required("operations", recording.operations);
    fields.optional("copy_timings", recording.copyTimings, !recording.copyTimings.empty());
    if (fields.output) {
        fields.derived("telemetry", readingsToJson(recording.readings));
        return fields.derived("calls", callsToJson(recording.calls));
    }
    requireConsistent(recording);
    recording.readings = readingsFromJson(fields.input->at("telemetry"));
    recording.calls = callsFromJson(fields.input->at("calls"), recording.operations.size());
}

JSON_FIELDS(RecordRequest, request)
{
    fields.required("program", request.program);
    fields.required("duration_ms", request.durationMs);
    fields.required("sensors", request.readsSensors);
    fields.required("task", request.task);
    fields.required("symbol", request.symbol);
    fields.required("from", request.from);
    fields.required("to", request.to);
}

JSON_FIELDS(Proof, proof)
{
    fields.required("recording", proof.recordingId);
    fields.required("finding", proof.findingId);
    fields.required("kernel", proof.kernel);
    fields.required("change", proof.change);
    fields.required("measure", proof.measure);
    fields.required("before_ms", proof.beforeMs);
    fields.required("after_ms", proof.afterMs);
    fields.required("problem", proof.problem);
    fields.required("refutes", proof.refutes);
}

} // namespace jetdyno
