#pragma once

#include "app/run_options.h"
#include "ui/window/main_window.h"

namespace jetdyno {

struct WindowOptions {
    RunOptions run;
    Startup startup;
    bool runAtOnce = false;
    /// The object name of what to trigger then, unless that is a plain run.
    std::string action;
    std::string screenshot;
    std::optional<Dim2> size;
};

/// Empty if the command line only asked for help or the version, which has then been printed. Throws InputError.
std::optional<WindowOptions> parseWindowOptions(int argc, char** argv);

} // namespace jetdyno
