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

std::string readWholeSystemFile(const std::string& absolutePath)
{
    const std::string root = environmentValue("JETDYNO_SYSROOT");
    // nvpmodel.conf is an absolute link, which must not lead out of the root.
    std::error_code notALink;
    const std::filesystem::path target = std::filesystem::read_symlink(root + absolutePath, notALink);
    try {
        return readFile(root + (target.is_absolute() ? target.string() : absolutePath));
    } catch (const InputError&) {
        return {};
    }
}

std::string readSystemFile(const std::string& absolutePath)
{
    return trimmed(readWholeSystemFile(absolutePath));
}

std::vector<std::pair<std::string, std::string>> readSystemFieldsInOrder(const std::string& absolutePath,
                                                                         char separator)
{
    std::vector<std::pair<std::string, std::string>> fields;
    for (const std::string& line : split(readWholeSystemFile(absolutePath), '\n')) {
        if (const std::size_t at = line.find(separator); at != std::string::npos)
            fields.emplace_back(trimmed(line.substr(0, at)), trimmed(line.substr(at + 1)));
    }
    return fields;
}

std::map<std::string, std::string> readSystemFields(const std::string& absolutePath, char separator)
{
    const auto fields = readSystemFieldsInOrder(absolutePath, separator);
    return {fields.begin(), fields.end()};
}

} // namespace jetdyno
