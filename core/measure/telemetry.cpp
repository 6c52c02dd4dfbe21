#include "core/measure/telemetry.h"

#include "core/measure/statistics.h"

#include <algorithm>

namespace jetdyno {

std::map<Quantity, Seen> summariseReadings(const std::vector<Reading>& readings, double untilMs)
{
    std::map<Quantity, std::vector<double>> columns;
    for (const Reading& reading : readings) {
        for (const auto& [sensor, value] : reading.values) {
            if (sensor.name.empty() && reading.atMs <= untilMs)
                columns[sensor.quantity].push_back(value);
        }
    }
    std::map<Quantity, Seen> seen;
    for (auto& [quantity, values] : columns) {
        std::sort(values.begin(), values.end());
        seen[quantity] = {values.front(), quantile(values, 0.5), values.back()};
    }
    return seen;
}

bool showsThrottling(const Reading& reading, Processor processor)
{
    const auto isRaised = [&](Quantity quantity) {
        const auto found = reading.values.find({quantity});
        return found != reading.values.end() && found->second > 0;
    };
    return isRaised(Quantity::OverCurrentEvents) ||
           isRaised(processor == Processor::Gpu ? Quantity::GpuThrottled : Quantity::CpuThrottled);
}

void labelThrottled(std::vector<Sample>& samples, const std::vector<Reading>& readings, Processor processor,
                    double reachMs)
{
    std::vector<double> moments;
    for (const Reading& reading : readings) {
        if (showsThrottling(reading, processor))
            moments.push_back(reading.atMs);
    }
    for (Sample& sample : samples) {
        const auto next = std::lower_bound(moments.begin(), moments.end(), sample.atMs - reachMs);
        sample.throttled = next != moments.end() && *next <= sample.atMs + sample.frameMs + reachMs;
    }
}

} // namespace jetdyno
