#pragma once

#include <map>
#include <string_view>

namespace jetdyno {

/// Text files built into the program by cmake/Embed.cmake, by their path within their source folder.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;

} // namespace jetdyno
