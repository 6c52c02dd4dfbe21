#pragma once

#include "app/cli/terminal.h"
#include "app/run_options.h"

namespace jetdyno::cli {

/// What the subcommands that measure put around a command: the machine and the terminal before it, and the files and
/// the exit status after it.
class Measuring {
public:
    /// With a host, on that board.
    Measuring(const std::string& host, std::optional<int> gpuIndex, ExportFiles files);

    Machine machine() { return m_target.runner().machine(); }
    Terminal& terminal() { return m_terminal; }

    ImageSet load(const ImageSource& images, Selection& selection);
    /// Ctrl+C, SIGTERM or SIGHUP stops it with what it has.
    CommandResult perform(const std::function<CommandResult(const CommandContext&)>& command);
    /// Writes the files, restores the board's power settings, and returns the exit status for these trials.
    int finish(const CommandResult& result);

    /// "jetdyno-cli resume ...", with the files that were asked for.
    std::string resumeCommand(const CommandResult& result) const;
    /// For a plan of which nothing can be measured before a reboot. Returns the exit status.
    int reportPending(const CommandResult& result, bool asJson) const;

private:
    Target m_target;
    ExportFiles m_files;
    Terminal m_terminal;
    CommandContext m_context;
};

/// The images for these options, whose workload must be settled.
ImageSource imagesFor(const RunOptions& options);

/// Runs a workload that is settled, prints the outcome, finishes, and returns the exit status.
int runSettled(Measuring& measuring, const RunOptions& options, ImageSet inputs, bool useWinner, bool asJson);

/// Checks the block's axes. The first image size is what the command loads, and is no axis if it is the only one.
void settleSingleValues(TuneOptions& options);
/// For a workload that is settled.
Plan planFor(const TuneOptions& options, const InputRecord& inputs, Measuring& measuring);
/// Prints a tuning's outcome, finishes, and returns the exit status.
int reportTuning(Measuring& measuring, const CommandResult& result, bool asJson);

/// What the commands that take a .cu file have in common. Each function throws InputError.
/// Opens the file if the selection names one, and gives the selection the workload's own name either way.
const Workload& settleWorkload(RunOptions& options);

/// All of it with --save-binding, and otherwise any arguments that the user gave.
void keepBinding(const RunOptions& options);

} // namespace jetdyno::cli
