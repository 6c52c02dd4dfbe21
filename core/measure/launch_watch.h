#pragma once

#include <atomic>
#include <cstdint>

namespace jetdyno {

/// Lives for as long as the GPU has work of ours, so that another thread can tell a hung kernel from a slow compiler.
/// It reads no clock, and so costs a timed span nothing. They do not nest.
class LaunchWatch {
public:
    LaunchWatch() { ++count(); }
    LaunchWatch(const LaunchWatch&) = delete;
    LaunchWatch& operator=(const LaunchWatch&) = delete;
    ~LaunchWatch() { ++count(); }

    /// Odd while one lives, and different for each.
    static std::uint64_t state() { return count(); }

private:
    static std::atomic<std::uint64_t>& count()
    {
        static std::atomic<std::uint64_t> value = 0;
        return value;
    }
};

} // namespace jetdyno
