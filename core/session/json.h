#pragma once

#include "core/measure/runner.h"

#include <nlohmann/json.hpp>

/// The one JSON form of each value, shared by session files and `--json`. Keys never change their name or meaning.
/// A key that was added after a format's first release is optional when reading.
/// Reading throws Json::exception for a malformed value and InputError for an impossible one.
namespace jetdyno {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, which a file name may hold, become U+FFFD rather than an error.
std::string dump(const Json& json, int indent = -1);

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

// The library finds these by their names.
// NOLINTBEGIN(readability-identifier-naming)
void to_json(Json& json, const DeviceLimits& limits);
void from_json(const Json& json, DeviceLimits& limits);
void to_json(Json& json, const GpuInfo& gpu);
void from_json(const Json& json, GpuInfo& gpu);
void to_json(Json& json, const Machine& machine);
void from_json(const Json& json, Machine& machine);
void to_json(Json& json, const PowerState& state);
void from_json(const Json& json, PowerState& state);
void to_json(Json& json, const Ceilings& ceilings);
void from_json(const Json& json, Ceilings& ceilings);

void to_json(Json& json, const ImageFormat& format);
void from_json(const Json& json, ImageFormat& format);
void to_json(Json& json, const ImageSource& source);
void from_json(const Json& json, ImageSource& source);
void to_json(Json& json, const Config& config);
void from_json(const Json& json, Config& config);
void to_json(Json& json, const Sampling& sampling);
void from_json(const Json& json, Sampling& sampling);
/// A request names its images; their pixels travel apart from it.
void to_json(Json& json, const RunRequest& request);
void from_json(const Json& json, RunRequest& request);

void to_json(Json& json, const Finding& finding);
void from_json(const Json& json, Finding& finding);
void to_json(Json& json, const Trial& trial);
void from_json(const Json& json, Trial& trial);
// NOLINTEND(readability-identifier-naming)

} // namespace jetdyno
