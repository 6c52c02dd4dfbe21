#pragma once

#include "app/run_options.h"
#include "ui/window/main_window.h"

namespace jetdyno {

struct WindowOptions {
    RunOptions run;
    Startup startup;
    bool runAtOnce = false;
    /// Tune is pressed rather than Run.
    bool tunes = false;
    std::string screenshot;
    std::optional<Dim2> size;
};

/// Empty if the command line only asked for help or the version, which has then been printed. Throws InputError.
std::optional<WindowOptions> parseWindowOptions(int argc, char** argv);

} // namespace jetdyno
