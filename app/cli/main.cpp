#include "app/cli/commands.h"
#include "app/cli/output.h"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace jetdyno::cli {
namespace {

void addCheckOptions(CLI::App& command, CheckOptions& options)
{
    auto* items = command.add_option_function<std::int64_t>(
        "--items", [&](std::int64_t count) { options.items = count; },
        "The length of an array, one thread for each item");
    command.add_option("--size", options.size, "The size of an image, one thread for each pixel")
        ->type_name("WxH")
        ->excludes(items);
    command.add_option("--block", options.block, "Threads in a block")->type_name("X[xY]")->required();
    command.add_option("--grid", options.grid, "Blocks in the grid (default: auto)")->type_name("auto|X[xY]");
    command.add_option("--device", options.device,
                       "A Jetson preset, such as nano or thor (default: this GPU, else orin-nano)");
    addGpuOption(command, options.gpuIndex);
    command.add_option("--registers", options.registers, "Registers for each thread (default: 32)")
        ->check(CLI::Range(1, 255));
    command.add_option("--shared", options.sharedBytes, "Bytes of shared memory for each block")
        ->check(CLI::Range(0, 1 << 24));
}

int dispatch(int argc, char** argv, bool asJson)
{
    CLI::App app("Races the CPU against the GPU on image kernels.", "jetdyno-cli");
    app.set_version_flag("--version", "jetdyno " JETDYNO_VERSION);
    app.require_subcommand(0, 1);
    constexpr const char* jsonHelp = "Print one JSON object instead of text";
    app.add_flag("--json", jsonHelp);

    RunOptions options;
    CheckOptions checkOptions;
    std::map<const CLI::App*, std::function<int()>> actions;
    const auto add = [&](const char* name, const char* help, std::function<int()> action) -> CLI::App& {
        CLI::App* command = app.add_subcommand(name, help);
        command->add_flag("--json", jsonHelp);
        actions[command] = std::move(action);
        return *command;
    };

    addGpuOption(
        add("info", "Describe this machine and measure its ceilings", [&] { return info(options.gpuIndex, asJson); }),
        options.gpuIndex);
    add("workloads", "List the workloads and their parameters", [&] { return workloads(asJson); });

    CLI::App& inspectCommand = add("inspect", "Describe images as they are loaded",
                                   [&] { return inspect(options.images.paths, options.files.output, asJson); });
    inspectCommand.add_option("images", options.images.paths, "Image files or folders")->required();
    inspectCommand.add_option("--save-output", options.files.output, "Write the last image's pixels")
        ->type_name("FILE");

    CLI::App& runCommand =
        add("run", "Measure a workload on the CPU and the GPU", [&] { return run(options, asJson); });
    runCommand.add_option("workload", options.selection.workload, "See the workloads command")->required();
    runCommand.add_option("images", options.images.paths, "Image files or folders (default: the sample scene)");
    addRunOptions(runCommand, options);

    addCheckOptions(add("check", "Check a block and a grid against the work and a device",
                        [&] { return check(checkOptions, asJson); }),
                    checkOptions);
    addGpuOption(add("selftest", "Check every workload, variant and memory mode against the reference",
                     [&] { return selfTest(options.gpuIndex, asJson); }),
                 options.gpuIndex);

    std::string powerVerb;
    add("power", "List a Jetson's power modes, or show the present one",
        [&] {
            return findChoice(powerVerb, {"list", "show"}, "power command") == 0 ? listPowerModes(asJson)
                                                                                 : showPowerState(asJson);
        })
        .add_option("what", powerVerb)
        ->type_name("list|show")
        ->required();

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + " (see --help)");
    }
    if (app.get_subcommands().empty())
        throw InputError("name a command: info, workloads, inspect, run, check, power or selftest (see --help)");
    return actions.at(app.get_subcommands().front())();
}

} // namespace
} // namespace jetdyno::cli

int main(int argc, char** argv)
{
    using namespace jetdyno;
    // Known before parsing, so that a script gets its one object even for a mistyped flag.
    const bool asJson = std::find(argv + 1, argv + argc, std::string_view("--json")) != argv + argc;
    try {
        return cli::dispatch(argc, argv, asJson);
    } catch (const InputError& error) {
        cli::printError(error.what(), asJson);
        return cli::exitBadInput;
    } catch (const Cancelled& error) {
        cli::printError(error.what(), asJson);
        return cli::exitInterrupted;
    } catch (const std::bad_alloc&) {
        cli::printError("the job does not fit in this machine's memory", asJson);
        return cli::exitBadInput;
    } catch (const std::exception& error) {
        cli::printError(error.what(), asJson);
        return cli::exitTrialFailed;
    }
}
