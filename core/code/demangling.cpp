#include "core/code/demangling.h"

#include "core/support/text.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace jetdyno {

Demangled demangle(const std::string& symbol)
{
    const std::unique_ptr<char, void (*)(void*)> whole(
        startsWith(symbol, "_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
    std::string text = whole ? whole.get() : symbol;
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    for (std::size_t at = text.find(unnamed); at != std::string::npos; at = text.find(unnamed, at))
        text.erase(at, unnamed.size());
    // nvcc puts what is local to a file into a namespace that is named after the compilation.
    if (const std::size_t at = text.find("_INTERNAL_"); at != std::string::npos && contains(text.substr(at), "::"))
        text.erase(at, text.find("::", at) + 2 - at);
    Demangled function{text};
    std::size_t start = 0;
    bool isInParameters = false;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (isInParameters && depth == 1 && (letter == ',' || letter == ')')) {
            if (at > start)
                function.parameters.push_back(trimmed(text.substr(start, at - start)));
            if (letter == ')')
                return function;
            start = at + 1;
        } else if (depth == 0 && letter == '(' && at > start) {
            function.name = text.substr(start, at - start);
            isInParameters = true;
            start = at + 1;
        }
        depth += contains("<({", {&letter, 1}) ? 1 : contains(">)}", {&letter, 1}) ? -1 : 0;
        start = depth == 0 && letter == ' ' ? at + 1 : start;
    }
    return function;
}

} // namespace jetdyno
