#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <string>

namespace jetdyno::recorder {

/// Empty if it cannot be read. No stream, since those would bring a second set of locales into the program.
inline std::string wholeFile(const std::string& path)
{
    std::string content;
    std::array<char, 4096> block{};
    const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    for (ssize_t count = 0; file >= 0 && (count = ::read(file, block.data(), block.size())) > 0;)
        content.append(block.data(), static_cast<std::size_t>(count));
    if (file >= 0)
        ::close(file);
    return content;
}

} // namespace jetdyno::recorder
