#pragma once

#include "core/board/sensors.h"
#include "core/measure/sample.h"
#include "core/workload/config.h"

namespace jetdyno {

struct Reading {
    /// On the same clock as Sample::atMs.
    double atMs = 0;
    SensorValues values;
};

struct Seen {
    double lowest = 0;
    double median = 0;
    double highest = 0;
};

/// Of each quantity that has no name and was read by then.
std::map<Quantity, Seen> summariseReadings(const std::vector<Reading>& readings, double untilMs);

/// Whether it says that this processor's clocks were being held down.
bool showsThrottling(const Reading& reading, Processor processor);

/// Marks the samples that lie within `reachMs` of such a reading. Both lists are in order of time.
void labelThrottled(std::vector<Sample>& samples, const std::vector<Reading>& readings, Processor processor,
                    double reachMs);

} // namespace jetdyno
