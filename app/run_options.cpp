#include "app/run_options.h"

#include "app/option_kinds.h"
#include "core/remote/ssh.h"
#include "core/support/units.h"

#include <CLI/CLI.hpp>

#include <filesystem>

namespace jetdyno {
namespace {

std::pair<std::string, std::string> parseSetting(const std::string& setting)
{
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
        throw InputError("--set takes NAME=VALUE, such as formula=luma, not '" + setting + "'");
    return {lowerCase(setting.substr(0, equals)), setting.substr(equals + 1)};
}

void addVariantOption(CLI::App& command, Selection& selection)
{
    addList(command, "--variant", "naive,tuned", "The implementations to race (default: tuned)",
            [&](const std::string& name) { selection.variants.push_back(lowerCase(name)); });
}

/// Those that mean the same to a run and to a tuning.
void addRivalOptions(CLI::App& command, Selection& selection)
{
    addList(command, "--on", "cpu,gpu", "The processors to race (default: all that are present)",
            [&](const std::string& name) { selection.processors.push_back(parseName<Processor>(name)); });
    addList(command, "--memory", "MODE,...|all", "pageable, pinned (default), streamed, zero-copy, registered, unified",
            [&](const std::string& name) { selection.addMemoryMode(name); });
    command.add_flag_callback(
        "--no-hints", [&] { selection.hints = false; }, "Give unified memory no attach or prefetch hints");
    command.add_flag("--allocate-per-frame", selection.allocatePerFrame, "Allocate the working buffers in every frame");
}

void addSingleValueOptions(CLI::App& command, Selection& selection)
{
    addText(command, "--grid", "auto|X[xY]", "Blocks in the grid (default: auto)",
            [&](const std::string& text) { selection.grid = parseGrid(text); });
    command.add_option("--streams", selection.streams, "Streams for the streamed mode (default: 4)");
    command.add_option_function<int>(
        "--threads", [&](int threads) { selection.threads = threads; }, "CPU threads (default: one for each core)");
    command
        .add_option("--cores", selection.cores,
                    "Hold the CPU's threads on a list of cores, or on a group that info lists")
        ->type_name("all|0,3-5|GROUP");
}

void addAxisOptions(CLI::App& command, Axes& axes)
{
    const auto append = [&axes](const std::string& name, const std::string& values) {
        if (words(values).empty())
            throw InputError("an axis needs at least one value, but " + name + " has none");
        axes[name] += (axes[name].empty() ? "" : name == axis::cores ? "/" : ",") + values;
    };
    for (const auto& [name, example, help] :
         {std::tuple(axis::block, "32x8,16..128x1..4", "Block shapes"),
          std::tuple(axis::blockX, "32..256", "Block widths"), std::tuple(axis::blockY, "1..8", "Block heights"),
          std::tuple(axis::grid, "auto,16..256", "Grids"),
          std::tuple(axis::streams, "2,4,8", "Streams for the streamed mode"),
          std::tuple(axis::threads, "1..4", "CPU threads"),
          std::tuple(axis::cores, "all/0-1/GROUP", "Sets of cores, between slashes"),
          std::tuple(axis::image, "320x240..5120x3840", "Sizes of the sample scene"),
          std::tuple(axis::power, "ID|NAME,...|all", "A Jetson's power modes"),
          std::tuple(axis::clocks, "unlocked,locked", "A Jetson's clock lock")}) {
        addRepeatable(command, std::string("--") + name, example, help,
                      [append, key = name](const std::string& values) { append(key, values); });
    }
    addRepeatable(command, "--set", "NAME=VALUE,...", "A parameter of the workload, or of its tuned kernel",
                  [append](const std::string& setting) {
                      append(axis::parameterPrefix + parseSetting(setting).first, parseSetting(setting).second);
                  });
}

void addLockAndFanOptions(CLI::App& command, PowerProfile& profile)
{
    auto* lock = command.add_flag_callback(
        "--lock-clocks", [&] { profile.lockClocks = true; }, "Hold a Jetson's clocks at the mode's highest");
    command
        .add_flag_callback(
            "--no-lock-clocks", [&] { profile.lockClocks = false; }, "Undo a lock that jetdyno made")
        ->excludes(lock);
    addText(command, "--fan", "full|auto", "A Jetson's fan", [&](const std::string& text) {
        profile.fullFan = findChoice(text, {"full", "auto"}, "fan setting") == 0;
    });
}

void addSessionOption(CLI::App& command, RunFiles& files)
{
    command.add_option("--session", files.session, "Add each trial to this session as it finishes")->type_name("FILE");
}

void addSampleCountOption(CLI::App& command, Sampling& sampling)
{
    command.add_option_function<int>(
        "--samples", [&](int samples) { sampling.samples = samples; },
        "Take exactly this many samples (default: until the median is known to 1%)");
}

void addSamplingOptions(CLI::App& command, Sampling& sampling)
{
    addSampleCountOption(command, sampling);
    command.add_option_function<double>(
        "--time-limit", [&](double seconds) { sampling.timeLimitMs = seconds * 1000; },
        "Seconds after which a trial stops anyway (default: 3)");
    command.add_flag_callback(
        "--no-flush", [&] { sampling.flushL2 = false; }, "Leave the GPU's L2 cache warm for kernel_ms");
    command.add_option_function<double>(
        "--fps", [&](double fps) { sampling.fps = fps; },
        "Deliver frames at a camera's rate, and count missed deadlines");
    addText(command, "--duration", "N[s|m|h]", "Run each trial without a break for so long (default with --fps: 5 s)",
            [&](const std::string& text) { sampling.durationMs = parseDuration(text); });
    command.add_flag("--energy", sampling.energy, "Also measure each trial's energy per frame, which takes 4 s more");
    auto* root = command.add_flag_callback(
        "--root-sensors", [&] { sampling.sensors = SensorUse::Root; },
        "Ask for authorisation, to read the sensors that only root can");
    command
        .add_flag_callback(
            "--no-sensors", [&] { sampling.sensors = SensorUse::Off; }, "Read no sensors")
        ->excludes(root);
}

} // namespace

void addGpuOption(CLI::App& command, std::optional<int>& gpuIndex)
{
    command.add_option_function<int>(
        "--gpu", [&](int index) { gpuIndex = index; }, "Which GPU to use, from 0");
}

void addHostOption(CLI::App& command, std::string& host)
{
    addText(command, "--host", "[USER@]BOARD", "Work on that board, through ssh; see the connect command",
            [&](const std::string& text) {
                requireSshTarget(text);
                host = text;
            });
}

void addProfileOptions(CLI::App& command, RunOptions& options)
{
    addText(command, "--power", "ID|NAME", "A Jetson's power mode; see power list",
            [&](const std::string& text) { options.powerMode = text; });
    addLockAndFanOptions(command, options.selection.power);
    addHostOption(command, options.host);
}

void settlePowerMode(RunOptions& options)
{
    if (options.powerMode)
        options.selection.power.modeId =
            carryOutOn(options.host, {PowerVerb::List}).board.modes.choose(*options.powerMode).id;
}

void addWorkOptions(CLI::App& command, RunOptions& options)
{
    Selection& selection = options.selection;
    addText(command, "--synthetic", "WxH[xN][:TYPE]",
            "Use the sample scene at this size; TYPE is gray8, rgb16, rgba32f, ...",
            [&](const std::string& text) { options.images.scene = parseScene(text); });
    addReadingOptions(command, options.images);
    addVariantOption(command, selection);
    addRepeatable(command, "--set", "NAME=VALUE", "A parameter of the workload, or of its tuned kernel",
                  [&](const std::string& setting) {
                      const auto [name, value] = parseSetting(setting);
                      selection.parameters[name] = value;
                  });
    addText(command, "--block", "X[xY]", "Threads in a block (default: the workload's)",
            [&](const std::string& text) { selection.block = parseDim2(text, "block"); });
}

std::vector<std::pair<std::string, std::string>> RunFiles::exports() const
{
    std::vector<std::pair<std::string, std::string>> asked;
    for (const auto& entry :
         {std::pair("--save-output", output), std::pair("--csv", trialsCsv), std::pair("--samples-csv", samplesCsv),
          std::pair("--t4", t4), std::pair("--benchmark-json", benchmarkJson), std::pair("--project", project),
          std::pair("--save-difference", difference), std::pair("--report", report)}) {
        if (!entry.second.empty())
            asked.emplace_back(entry);
    }
    return asked;
}

CLI::Option* addReportOptions(CLI::App& command, const std::string& names, RunFiles& files)
{
    CLI::Option* file = command.add_option(names, files.report, "Write a report")->type_name("FILE.html|FILE.md");
    addList(command, "--with", "host,paths,images,source", "What the report is to include, of what it leaves out",
            [&](const std::string& name) { files.included.insert(parseName<Private>(name)); });
    return file;
}

void addCaseOptions(CLI::App& command, RunOptions& options)
{
    addText(command, "--synthetic", "WxH", "Another size for the case's images",
            [&](const std::string& text) { options.images.scene = parseScene(text); });
    addSampleCountOption(command, options.sampling);
    addGpuOption(command, options.gpuIndex);
    addHostOption(command, options.host);
    addExportOptions(command, options.files);
    addSessionOption(command, options.files);
}

void addExportOptions(CLI::App& command, RunFiles& files)
{
    addReportOptions(command, "--report", files);
    command.add_option("--csv", files.trialsCsv, "Write one row for each trial")->type_name("FILE");
    command.add_option("--samples-csv", files.samplesCsv, "Write one row for each sample")->type_name("FILE");
    command.add_option("--t4", files.t4, "Write the trials as T4, for other tuners")->type_name("FILE");
    command.add_option("--benchmark-json", files.benchmarkJson, "Write the trials as Google Benchmark's JSON")
        ->type_name("FILE");
    command.add_option("--project", files.project, "Write the best GPU configuration as a standalone CUDA project")
        ->type_name("FOLDER");
}

void addFileOptions(CLI::App& command, RunFiles& files)
{
    command.add_option("--save-output", files.output, "Write the last trial's output image")->type_name("FILE");
    command
        .add_option("--save-difference", files.difference, "For a .cu file: write where that output is wrong, in white")
        ->type_name("FILE");
    addExportOptions(command, files);
}

void addTuneOptions(CLI::App& command, TuneOptions& options)
{
    RunOptions& run = options.run;
    Sweep& sweep = options.sweep;
    addVariantOption(command, run.selection);
    addRivalOptions(command, run.selection);
    addAxisOptions(command, sweep.axes);
    addText(command, "--objective", "kernel|total|frame|p99|energy", "What to make least (default: total)",
            [&](const std::string& name) { sweep.objective = parseObjective(name); });
    addText(command, "--budget", "N|30s|all", "Points to try, or time to spend (default: 80 points)",
            [&](const std::string& text) { sweep.budget = parseBudget(text); });
    command.add_option("--seed", sweep.seed, "Of the search's random choices (default: 1)")
        ->check(CLI::NonNegativeNumber);
    addText(command, "--shard", "I/N", "Take only every Nth point, starting with the Ith",
            [&](const std::string& text) { sweep.shard = parseShard(text); });
    command.add_option("--replay", options.replay, "Search the points of another tuner's results instead")
        ->type_name("T4.json");
    addSamplingOptions(command, run.sampling);
    addLockAndFanOptions(command, run.selection.power);
    addGpuOption(command, run.gpuIndex);
    addHostOption(command, run.host);
    addReadingOptions(command, run.images);
    addTruthOptions(command, run.images.truth);
    addKernelOptions(command, run.kernel);
    addFileOptions(command, run.files);
    command.add_option("--session", run.files.session, "Add each trial to this session, and resume from it")
        ->type_name("FILE");
}

void addRunOptions(CLI::App& command, RunOptions& options)
{
    addWorkOptions(command, options);
    addRivalOptions(command, options.selection);
    addSingleValueOptions(command, options.selection);
    addSamplingOptions(command, options.sampling);
    command.add_flag("--cold-start", options.sampling.coldStart, "Also start each trial from cold, in fresh processes");
    command.add_flag("--sanitize", options.sampling.sanitize, "Also run each GPU trial under compute-sanitizer");
    addProfileOptions(command, options);
    addTruthOptions(command, options.images.truth);
    addKernelOptions(command, options.kernel);
    addGpuOption(command, options.gpuIndex);
    addFileOptions(command, options.files);
    addSessionOption(command, options.files);
}

} // namespace jetdyno
