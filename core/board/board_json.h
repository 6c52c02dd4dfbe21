#pragma once

#include "core/board/power_profile.h"
#include "core/board/sensors.h"
#include "core/support/json_support.h"

/// The JSON forms that sessions share with the power helper.
namespace jetdyno {

// The library finds these by their names.
// NOLINTBEGIN(readability-identifier-naming)
void to_json(Json& json, const PowerProfile& profile);
void from_json(const Json& json, PowerProfile& profile);
void to_json(Json& json, const Sensor& sensor);
void from_json(const Json& json, Sensor& sensor);
void to_json(Json& json, const SensorReport& report);
void from_json(const Json& json, SensorReport& report);
// NOLINTEND(readability-identifier-naming)

Json reasonsToJson(const std::map<Quantity, std::string>& reasons);
std::map<Quantity, std::string> reasonsFromJson(const Json& json);

} // namespace jetdyno
