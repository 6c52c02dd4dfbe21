#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace jetdyno::test {

/// One of our parsers, and what is done with its result. For any bytes at all, `feed` returns.
struct FuzzTarget {
    std::string name;
    std::function<void(std::string_view)> feed;
    /// Sound inputs, to start from.
    std::vector<std::string> seeds;
};

std::vector<FuzzTarget> fuzzTargets();

} // namespace jetdyno::test
