#pragma once

#include <string>
#include <vector>

namespace jetdyno {

/// A function, as its symbol tells it.
struct Demangled {
    /// As the file that defines it could name it: "filters::blur<3, float>".
    std::string name;
    /// "unsigned char const*". None for an `extern "C"` function.
    std::vector<std::string> parameters = {};

    bool operator==(const Demangled& other) const { return name == other.name && parameters == other.parameters; }
};

Demangled demangle(const std::string& symbol);

} // namespace jetdyno
