#pragma once

#include "core/trial/recording.h"

namespace jetdyno {

/// The program with its folder made absolute, and the full path of its file. Throws InputError if there is no such
/// program, or if the recorder cannot be loaded into it.
std::pair<Program, std::string> findProgram(Program program);

/// Tells one build of a program from another.
std::string digestOfProgram(const std::string& path);

/// Whether it is an ELF file that names all its functions, and not just those that it exports.
bool hasSymbolTable(const std::string& path);

/// Every name among the constants that lie near a kernel's symbol in this file. A runtime registers each `__device__`
/// variable by such a name, and the driver cannot list them.
std::vector<std::string> namesNear(const std::string& symbol, const std::string& path);

/// The library to preload, beside the running program or where it is installed. It need not exist.
std::string recorderPath();

} // namespace jetdyno
