#include "core/session/json.h"

namespace jetdyno {

Json readingsToJson(const std::vector<Reading>& readings)
{
    Json times = Json::array();
    std::map<Sensor, Json> columns;
    for (const Reading& reading : readings) {
        for (const auto& [sensor, value] : reading.values)
            columns.try_emplace(sensor, readings.size(), Json()).first->second[times.size()] = value;
        times.push_back(reading.atMs);
    }
    Json sensors = Json::array();
    for (auto& [sensor, values] : columns)
        sensors.emplace_back(sensor)["values"] = std::move(values);
    return {{"at_ms", std::move(times)}, {"sensors", std::move(sensors)}};
}

std::vector<Reading> readingsFromJson(const Json& json)
{
    std::vector<Reading> readings;
    for (const Json& time : json.at("at_ms"))
        readings.push_back({time.get<double>(), {}});
    for (const Json& column : json.at("sensors")) {
        const auto sensor = column.get<Sensor>();
        const Json& values = column.at("values");
        for (std::size_t index = 0; index < readings.size(); ++index) {
            if (!values.at(index).is_null())
                values[index].get_to(readings[index].values[sensor]);
        }
    }
    return readings;
}

void to_json(Json& json, const Energy& energy)
{
    json = {{"joules_per_frame", energy.joulesPerFrame()},
            {"frames_per_joule", energy.framesPerJoule()},
            {"watts", energy.watts},
            {"span_ms", energy.spanMs},
            {"frames", energy.frames},
            {"rail", energy.rail}};
}

void from_json(const Json& json, Energy& energy)
{
    json.at("watts").get_to(energy.watts);
    json.at("span_ms").get_to(energy.spanMs);
    json.at("frames").get_to(energy.frames);
    json.at("rail").get_to(energy.rail);
}

void to_json(Json& json, const FrameCount& count)
{
    json = {{"fps", orNull(count.fps)},
            {"span_ms", count.spanMs},
            {"processed", count.processed},
            {"late", count.late},
            {"dropped", count.dropped},
            {"missed_deadlines", count.fps ? Json(count.missedDeadlines()) : Json()},
            {"slowest_frame_ms", count.slowestFrameMs},
            {"longest_wake_up_ms", count.longestWakeUpMs}};
}

void from_json(const Json& json, FrameCount& count)
{
    readOptional(json, "fps", count.fps);
    json.at("span_ms").get_to(count.spanMs);
    json.at("processed").get_to(count.processed);
    json.at("late").get_to(count.late);
    json.at("dropped").get_to(count.dropped);
    json.at("slowest_frame_ms").get_to(count.slowestFrameMs);
    count.longestWakeUpMs = json.value("longest_wake_up_ms", 0.0);
}

} // namespace jetdyno
