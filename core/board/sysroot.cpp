#include "core/board/sysroot.h"

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace jetdyno {
namespace {

std::string trimmed(const std::string& text)
{
    // Device-tree strings end in a NUL, and os-release quotes its values.
    const std::string padding(" \t\n\"\0", 5);
    const std::size_t begin = text.find_first_not_of(padding);
    return begin == std::string::npos ? "" : text.substr(begin, text.find_last_not_of(padding) - begin + 1);
}

} // namespace

std::string readSystemFile(const std::string& absolutePath)
{
    try {
        return trimmed(readFile(environmentValue("JETDYNO_SYSROOT") + absolutePath));
    } catch (const InputError&) {
        return {};
    }
}

std::map<std::string, std::string> readSystemFields(const std::string& absolutePath, char separator)
{
    std::map<std::string, std::string> fields;
    for (const std::string& line : split(readSystemFile(absolutePath), '\n')) {
        if (const std::size_t at = line.find(separator); at != std::string::npos)
            fields.emplace(trimmed(line.substr(0, at)), trimmed(line.substr(at + 1)));
    }
    return fields;
}

} // namespace jetdyno
