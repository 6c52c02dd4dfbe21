#include "core/support/json_support.h"

#include "core/support/error.h"
#include "core/support/text.h"

namespace jetdyno {

Json parseJson(std::string_view text)
{
    constexpr int deepest = 32;
    int depth = 0;
    bool isInString = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"')
            isInString = !isInString;
        else if (isInString)
            at += letter == '\\' ? 1 : 0;
        else if (letter == ']' || letter == '}')
            --depth;
        else if ((letter == '[' || letter == '{') && ++depth > deepest)
            throw InputError("it is nested too deeply");
    }
    if (isUtf16(text))
        throw InputError("it has been saved as UTF-16, and must be UTF-8");
    return Json::parse(text);
}

Json parseJsonOrNull(std::string_view text)
{
    try {
        return parseJson(text);
    } catch (const std::exception&) {
        return nullptr;
    }
}

} // namespace jetdyno
