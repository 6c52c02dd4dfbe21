#pragma once

#include "core/image/image_set.h"

#include <CLI/CLI.hpp>

namespace jetdyno {

/// How image files are to be read: --raw, --pitch, --crop and --crop-to.
void addReadingOptions(CLI::App& command, ImageSource& images);
void addTruthOptions(CLI::App& command, TruthFiles& truth);

/// Throws InputError if both files and a scene are named, or an option for files comes without any.
void requireOneImageSource(const ImageSource& images);

} // namespace jetdyno
