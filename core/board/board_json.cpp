#include "core/board/board_json.h"

namespace jetdyno {

void to_json(Json& json, const PowerProfile& profile)
{
    json = {{"id", orNull(profile.modeId)},
            {"lock_clocks", orNull(profile.lockClocks)},
            {"full_fan", orNull(profile.fullFan)}};
}

void from_json(const Json& json, PowerProfile& profile)
{
    readOptional(json, "id", profile.modeId);
    readOptional(json, "lock_clocks", profile.lockClocks);
    readOptional(json, "full_fan", profile.fullFan);
}

void to_json(Json& json, const Sensor& sensor)
{
    json = {{"quantity", nameOf(sensor.quantity)}, {"name", sensor.name}};
}

void from_json(const Json& json, Sensor& sensor)
{
    sensor = {parseName<Quantity>(json.at("quantity").get<std::string>()), json.at("name").get<std::string>()};
}

void to_json(Json& json, const SensorReport& report)
{
    json = {{"sensors", Json::array()},
            {"unavailable", reasonsToJson(report.missing)},
            {"rail", report.rail.name},
            {"rail_includes_cpu", report.rail.includesCpu}};
    for (const auto& [sensor, value] : report.values)
        json["sensors"].emplace_back(sensor)["value"] = value;
}

void from_json(const Json& json, SensorReport& report)
{
    for (const Json& entry : json.at("sensors"))
        entry.at("value").get_to(report.values[entry.get<Sensor>()]);
    report.missing = reasonsFromJson(json.at("unavailable"));
    report.rail = {json.at("rail").get<std::string>(), json.at("rail_includes_cpu").get<bool>()};
}

Json reasonsToJson(const std::map<Quantity, std::string>& reasons)
{
    Json json = Json::object();
    for (const auto& [quantity, reason] : reasons)
        json[nameOf(quantity)] = reason;
    return json;
}

std::map<Quantity, std::string> reasonsFromJson(const Json& json)
{
    std::map<Quantity, std::string> reasons;
    for (const auto& entry : json.items())
        entry.value().get_to(reasons[parseName<Quantity>(entry.key())]);
    return reasons;
}

} // namespace jetdyno
