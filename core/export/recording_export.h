#pragma once

#include "core/export/privacy.h"

/// A recording in other tools' formats. Its command and its folders stay out unless they are `included`.
namespace jetdyno {

/// One row for each kernel. Columns are only ever added.
std::string kernelsCsv(const Recording& recording, const std::set<Private>& included = {});
/// One row for each call into the driver. Columns are only ever added.
std::string callsCsv(const Recording& recording, const std::set<Private>& included = {});

/// Chrome's trace events, which Perfetto opens: a track for the frames, each thread, each stream and each sensor.
std::string toChromeTrace(const Recording& recording, const std::set<Private>& included = {});
/// By the start of a file.
bool isOwnChromeTrace(std::string_view start);

/// The command line that records it again.
std::string repeatCommand(const Recording& recording, const std::set<Private>& included);

} // namespace jetdyno
