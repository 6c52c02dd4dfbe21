#pragma once

#include <map>
#include <string>

namespace jetdyno {

/// The text of a system file such as "/proc/meminfo", or an empty string. JETDYNO_SYSROOT stands in for "/".
std::string readSystemFile(const std::string& absolutePath);

/// The "name<separator>value" lines of a system file, trimmed. Where a name repeats, its first value counts.
std::map<std::string, std::string> readSystemFields(const std::string& absolutePath, char separator);

} // namespace jetdyno
