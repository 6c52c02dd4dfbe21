#pragma once

#include <nlohmann/json_fwd.hpp>

namespace jetdyno {

template <class Value, class = void>
struct JsonSerializer;

/// Keeps its keys in order. json_support.h completes it.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t,
                                  double, std::allocator, JsonSerializer>;

} // namespace jetdyno
