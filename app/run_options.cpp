#include "app/run_options.h"

#include "core/support/units.h"

#include <CLI/CLI.hpp>

namespace jetdyno {
namespace {

/// An option that may be repeated, and takes one word each time so that it never swallows a file name.
void addRepeatable(CLI::App& command, const std::string& name, const std::string& typeName, const std::string& help,
                   const std::function<void(const std::string&)>& take)
{
    const auto takeEach = [take](const std::vector<std::string>& values) {
        for (const std::string& value : values)
            take(value);
    };
    command.add_option_function<std::vector<std::string>>(name, takeEach, help)
        ->type_name(typeName)
        ->allow_extra_args(false);
}

void addList(CLI::App& command, const std::string& name, const std::string& typeName, const std::string& help,
             const std::function<void(const std::string&)>& take)
{
    addRepeatable(command, name, typeName, help, [take](const std::string& list) {
        for (const std::string& item : split(list, ','))
            take(item);
    });
}

void addText(CLI::App& command, const std::string& name, const std::string& typeName, const std::string& help,
             const std::function<void(const std::string&)>& take)
{
    command.add_option_function<std::string>(name, take, help)->type_name(typeName);
}

void addSelectionOptions(CLI::App& command, Selection& selection)
{
    addRepeatable(command, "--set", "NAME=VALUE", "A parameter of the workload", [&](const std::string& setting) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos)
            throw InputError("--set takes NAME=VALUE, such as formula=luma, not '" + setting + "'");
        selection.parameters[lowerCase(setting.substr(0, equals))] = setting.substr(equals + 1);
    });
    addList(command, "--on", "cpu,gpu", "The processors to race (default: all that are present)",
            [&](const std::string& name) { selection.processors.push_back(parseName<Processor>(name)); });
    addList(command, "--variant", "naive,tuned", "The implementations to race (default: tuned)",
            [&](const std::string& name) { selection.variants.push_back(lowerCase(name)); });
    addText(command, "--block", "X[xY]", "Threads in a block (default: the workload's)",
            [&](const std::string& text) { selection.block = parseDim2(text, "block"); });
    addText(command, "--grid", "auto|X[xY]", "Blocks in the grid (default: auto)",
            [&](const std::string& text) { selection.grid = parseGrid(text); });
    addList(command, "--memory", "MODE,...|all", "pageable, pinned (default), streamed, zero-copy, registered, unified",
            [&](const std::string& name) {
                if (lowerCase(name) == "all")
                    selection.allMemoryModes = true;
                else
                    selection.memoryModes.push_back(parseName<MemoryMode>(name));
            });
    command.add_option("--streams", selection.streams, "Streams for the streamed mode (default: 4)");
    command.add_flag_callback(
        "--no-hints", [&] { selection.hints = false; }, "Give unified memory no attach or prefetch hints");
    command.add_flag("--allocate-per-frame", selection.allocatePerFrame, "Allocate the working buffers in every frame");
    command.add_option_function<int>(
        "--threads", [&](int threads) { selection.threads = threads; }, "CPU threads (default: one for each core)");
    command
        .add_option("--cores", selection.cores,
                    "Hold the CPU's threads on a list of cores, or on a group that info lists")
        ->type_name("all|0,3-5|GROUP");
}

void addSamplingOptions(CLI::App& command, Sampling& sampling)
{
    command.add_option_function<int>(
        "--samples", [&](int samples) { sampling.samples = samples; },
        "Take exactly this many samples (default: until the median is known to 1%)");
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

void addProfileOptions(CLI::App& command, PowerProfile& profile)
{
    addText(command, "--power", "ID|NAME", "A Jetson's power mode; see power list",
            [&](const std::string& text) { profile.modeId = readPowerModes().choose(text).id; });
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

void addFileOptions(CLI::App& command, RunFiles& files)
{
    command.add_option("--save-output", files.output, "Write the last trial's output image")->type_name("FILE");
    command.add_option("--csv", files.trialsCsv, "Write one row for each trial")->type_name("FILE");
    command.add_option("--samples-csv", files.samplesCsv, "Write one row for each sample")->type_name("FILE");
}

void addRunOptions(CLI::App& command, RunOptions& options)
{
    addText(command, "--synthetic", "WxH[xN][:TYPE]",
            "Use the sample scene at this size; TYPE is gray8, rgb16, rgba32f, ...",
            [&](const std::string& text) { options.images.scene = parseScene(text); });
    addSelectionOptions(command, options.selection);
    addSamplingOptions(command, options.sampling);
    addProfileOptions(command, options.selection.power);
    addGpuOption(command, options.gpuIndex);
    addFileOptions(command, options.files);
    command.add_option("--session", options.files.session, "Add each trial to this session as it finishes")
        ->type_name("FILE");
}

void requireOneImageSource(const ImageSource& images)
{
    if (images.scene && !images.paths.empty())
        throw InputError("give either images or --synthetic, not both");
}

} // namespace jetdyno
