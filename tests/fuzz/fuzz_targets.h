#pragma once

#include <functional>
#include <random>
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

/// With one of its numbers replaced by an extreme. A changed byte mostly spoils the syntax, and so gets no further
/// than the parser; this reaches the code that uses the values.
std::string withOddNumber(std::string input, std::mt19937& random);

} // namespace jetdyno::test
