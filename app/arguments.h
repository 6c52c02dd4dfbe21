#pragma once

#include <CLI/CLI.hpp>

namespace jetdyno {

/// Returns false once it has printed the help or the version. Throws InputError, with a suggestion for a mistyped
/// command or option.
bool parseArguments(CLI::App& app, int argc, char** argv);

} // namespace jetdyno
