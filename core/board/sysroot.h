#pragma once

#include <map>
#include <string>
#include <vector>

/// For system files such as "/proc/meminfo". JETDYNO_SYSROOT stands in for "/", and a file that cannot be read is
/// empty.
namespace jetdyno {

std::string readWholeSystemFile(const std::string& absolutePath);
/// Trimmed, for a file that holds one value.
std::string readSystemFile(const std::string& absolutePath);

/// Its "name<separator>value" lines, trimmed.
std::vector<std::pair<std::string, std::string>> readSystemFieldsInOrder(const std::string& absolutePath,
                                                                         char separator);
/// Where a name repeats, its first value counts.
std::map<std::string, std::string> readSystemFields(const std::string& absolutePath, char separator);

} // namespace jetdyno
