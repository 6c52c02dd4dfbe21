#pragma once

#include "driver_functions.h"
#include "log_writer.h"

#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace jetdyno::recorder {

/// Gives each call stack an id in the log.
class CallSites {
public:
    /// Unwinding takes ten times as long as a launch. So each thread remembers where on its stack the return addresses
    /// of a site lay, and knows the site again by finding them there.
    struct Known {
        std::uint16_t id = 0;
        std::vector<std::pair<const Word*, Word>> slots;
    };
    /// By the depth of the stack.
    using ThreadCache = std::unordered_map<const void*, std::vector<Known>>;

    /// `logMutex` guards the log and this object, and is not held by the caller.
    std::uint16_t current(ThreadCache& cache, LogWriter& log, std::mutex& logMutex);

private:
    std::map<std::vector<Word>, std::uint16_t> m_sites;
    std::map<std::string, std::uint16_t> m_binaries;
};

} // namespace jetdyno::recorder
