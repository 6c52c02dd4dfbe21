#include "core/support/clock.h"

#include <fmt/core.h>

#include <ctime>

namespace jetdyno {

std::string utcTimestamp()
{
    std::timespec now{};
    std::timespec_get(&now, TIME_UTC);
    std::tm utc{};
    gmtime_r(&now.tv_sec, &utc);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday,
                       utc.tm_hour, utc.tm_min, utc.tm_sec, now.tv_nsec / 1'000'000);
}

std::string uniqueTimestamp()
{
    thread_local std::string last;
    std::string now = utcTimestamp();
    while (now == last)
        now = utcTimestamp();
    return last = now;
}

} // namespace jetdyno
