#pragma once

#include <nlohmann/json.hpp>

#include <optional>

namespace jetdyno {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, which a file name may hold, become U+FFFD rather than an error.
inline std::string dump(const Json& json, int indent = -1)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// For text from outside. Copying a value recurses through it, so one that is nested deeply is refused. Throws
/// InputError or Json::exception.
Json parseJson(std::string_view text);
Json parseJsonOrNull(std::string_view text);

template <class Value>
Json orNull(const std::optional<Value>& value)
{
    return value ? Json(*value) : Json();
}

template <class Value>
void readOptional(const Json& json, const char* key, std::optional<Value>& value)
{
    if (json.contains(key) && !json.at(key).is_null())
        value = json.at(key).get<Value>();
}

} // namespace jetdyno
