#pragma once

#include "app/program_options.h"
#include "ui/window/main_window.h"

namespace jetdyno {

/// What the command line has the window do at once.
enum class StartAction { Nothing, Run, Tune, Diagnose, Case };

struct WindowOptions {
    RunOptions run;
    ProgramOptions program;
    /// After this long the program is stopped.
    std::optional<double> recordingMs;
    Startup startup;
    StartAction action = StartAction::Nothing;
    std::string caseName;
    std::optional<QSize> size;
};

/// Empty if the command line only asked for help or the version, which has then been printed. Throws InputError.
std::optional<WindowOptions> parseWindowOptions(int argc, char** argv);

} // namespace jetdyno
