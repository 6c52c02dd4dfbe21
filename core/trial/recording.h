#pragma once

#include "core/launch/occupancy.h"
#include "core/trial/call_kinds.h"
#include "core/trial/telemetry.h"

namespace jetdyno {

template <>
struct Names<CallKind> {
    static constexpr const char* kind = "kind of call";
    static constexpr std::array all{"launch", "graph", "copy",  "memset", "allocate",
                                    "free",   "wait",  "start", "load",   "other"};
};

template <>
struct Names<CopyDirection> {
    static constexpr const char* kind = "direction";
    static constexpr std::array all{"", "upload", "download", "device", "host"};
};

template <>
struct Names<MemoryKind> {
    static constexpr const char* kind = "kind of memory";
    static constexpr std::array all{"",        "device", "pageable", "pinned",  "mapped",
                                    "managed", "pooled", "array",    "graphics"};
};

/// Where a program's standard output goes. Unless that is `Captured`, the program has jetdyno's input and terminal.
enum class ProgramOutput { Inherited, ToErrors, Captured };

/// A user's program, and how to start it. It never passes through a shell.
struct Program {
    std::vector<std::string> command;
    /// Empty for the folder that jetdyno runs in, which on a remote board is the home folder.
    std::string folder = {};
    /// Added to jetdyno's own.
    std::map<std::string, std::string> environment = {};
    /// Never stored.
    ProgramOutput output = ProgramOutput::Captured;

    /// The name of its file.
    std::string name() const;
};

/// The command as a shell would take it, to show.
std::string toText(const Program& program);

struct LaunchGeometry {
    Dim3 grid;
    Dim3 block;
    /// Beyond what the kernel declares.
    int sharedBytes = 0;

    double threads() const { return static_cast<double>(grid.count()) * static_cast<double>(block.count()); }
    bool operator==(const LaunchGeometry& other) const
    {
        return grid == other.grid && block == other.block && sharedBytes == other.sharedBytes;
    }
};

struct RecordedKernel {
    std::string symbol;
    /// As the source has it, without its parameters: "blur<float, 3>".
    std::string name;
    KernelResources resources = {};
    /// All of them, also those that a long recording has dropped.
    std::int64_t launches = 0;
    /// Its PTX was written for an older generation of GPUs than the one that ran it.
    bool isFromOlderPtx = false;
    /// The files whose code led to its launch, one of which holds the names of its variables.
    std::vector<std::string> binaries = {};
};

/// Where the program's own code made a call. The line is 0, and the file empty, without debug information.
struct CallSite {
    std::string function;
    std::string file = {};
    int line = 0;
};

/// "main (blur.cu:40)", without the file's folder.
std::string describe(const CallSite& site);

struct RecordedThread {
    /// Both are counted from 0, in the order of their first calls.
    int process = 0;
    int thread = 0;
};

struct RecordedStream {
    int process = 0;
    /// 0 is the default stream.
    int stream = 0;
};

/// All that equal calls have in common. Its indices are into the lists of its Recording, or -1.
struct Operation {
    /// The driver's.
    std::string function;
    CallKind kind = CallKind::Other;
    int thread = 0;
    int stream = -1;
    int site = -1;
    /// The same for calls that were made through the same functions, whether or not those have names.
    int stack = 0;
    /// For a launch, the most that its kernel can reach, or 0 if that is not known.
    std::uint64_t bytes = 0;
    CopyDirection direction = CopyDirection::None;
    MemoryKind memory = MemoryKind::None;
    /// An upload from where the last download of that size went to.
    bool returnsDownload = false;
    int kernel = -1;
    LaunchGeometry geometry = {};
    /// It only added work to a graph.
    bool isCaptured = false;
    /// The driver's words; empty if it succeeded.
    std::string error = {};

    bool isGpuWork() const { return kind <= CallKind::Memset && !isCaptured && error.empty(); }
    bool isTransfer() const { return direction == CopyDirection::Upload || direction == CopyDirection::Download; }
    /// Whether the CPU waits in it for what the GPU was given before.
    bool waits() const;
};

/// In nanoseconds from the program's start.
struct RecordedCall {
    int operation = 0;
    std::int64_t startNs = 0;
    std::int64_t durationNs = 0;
    /// What recording it took besides, on the same thread.
    std::int64_t recorderNs = 0;
    std::int64_t gpuStartNs = 0;
    /// 0 if it has no work for the GPU, or that was not timed.
    std::int64_t gpuNs = 0;

    std::int64_t endNs() const { return startNs + durationNs; }
    std::int64_t gpuEndNs() const { return gpuStartNs + gpuNs; }
};

/// One of the program's copies, timed as it is and through pinned memory.
struct CopyTiming {
    CopyDirection direction = CopyDirection::Upload;
    std::uint64_t bytes = 0;
    std::vector<double> pageableMs;
    std::vector<double> pinnedMs;
};

/// What a program asked of the driver in one run.
struct Recording {
    /// When it began, in UTC.
    std::string id;
    /// With its folder settled.
    Program program;
    /// Of the program's file.
    std::string digest;
    /// As a shell reports it: 128 plus the signal, if one ended it.
    int exitStatus = 0;
    /// It was asked to end.
    bool wasStopped = false;
    std::int64_t durationNs = 0;
    PowerState power;
    std::vector<Reading> readings;

    std::vector<RecordedKernel> kernels;
    std::vector<CallSite> sites;
    std::vector<RecordedThread> threads;
    std::vector<RecordedStream> streams;
    /// The `__device__` and `__constant__` variables that its host code uses.
    std::vector<std::string> variables;
    std::vector<Operation> operations;
    /// In the order in which they began.
    std::vector<RecordedCall> calls;
    /// Those from the middle of a long run, which all began before `unbrokenFromNs`.
    std::int64_t droppedCalls = 0;
    std::int64_t unbrokenFromNs = 0;
    /// What was not seen or not timed, and what else the user should know, each as a sentence.
    std::vector<std::string> notes;
    /// Only from a run that was asked for them.
    std::vector<CopyTiming> copyTimings;

    const Operation& operationOf(const RecordedCall& call) const
    {
        return operations[static_cast<std::size_t>(call.operation)];
    }
    /// A kernel's name, "upload of 2.07 MB", or the driver's function.
    std::string titleOf(const Operation& operation) const;
    /// "thread 1", "default stream" and "stream 2", each with its process if there are several.
    std::string threadName(int index) const;
    std::string streamName(int index) const;
};

/// A recording can hold a million calls, so it is passed around like this.
using SharedRecording = std::shared_ptr<const Recording>;

/// What the recorder does in a run. Only `Record` times the GPU's work, so that the others show undisturbed frames.
enum class RecordingTask { Record, Count, ChangeLaunch, ReuseAllocations, TimePinnedCopies };

template <>
struct Names<RecordingTask> {
    static constexpr const char* kind = "task";
    static constexpr std::array all{"record", "count", "change-launch", "reuse-allocations", "time-pinned-copies"};
};

struct RecordRequest {
    Program program;
    /// After this long the program is asked to end.
    std::optional<double> durationMs = {};
    bool readsSensors = true;
    RecordingTask task = RecordingTask::Record;
    /// For `ChangeLaunch`: each launch of this kernel with the one geometry gets the other.
    std::string symbol = {};
    LaunchGeometry from = {};
    LaunchGeometry to = {};
};

/// A fix that was applied to a recorded program from outside, and the times without and with it.
struct Proof {
    std::string recordingId;
    std::string findingId;
    /// The symbol of the kernel that the finding is about, if any.
    std::string kernel;
    /// "block 32x8", and "a frame".
    std::string change;
    std::string measure;
    /// A list for each run of the program.
    std::vector<std::vector<double>> beforeMs = {};
    std::vector<std::vector<double>> afterMs = {};
    /// Why there are no times; empty if there are.
    std::string problem = {};
    /// That problem shows the fix to be wrong, and not just that it could not be tried.
    bool refutes = false;
};

void to_json(Json& json, const Program& program);
void from_json(const Json& json, Program& program);
void to_json(Json& json, const LaunchGeometry& geometry);
void from_json(const Json& json, LaunchGeometry& geometry);
void to_json(Json& json, const RecordedKernel& kernel);
void from_json(const Json& json, RecordedKernel& kernel);
/// Reading throws InputError or Json::exception unless every index and time in it can be relied on.
void to_json(Json& json, const Recording& recording);
void from_json(const Json& json, Recording& recording);
void to_json(Json& json, const RecordRequest& request);
void from_json(const Json& json, RecordRequest& request);
void to_json(Json& json, const Proof& proof);
void from_json(const Json& json, Proof& proof);

} // namespace jetdyno
