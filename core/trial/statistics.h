#pragma once

#include "core/trial/sample.h"

#include <map>

namespace jetdyno {

/// Interpolates between neighbours. `sorted` is not empty.
double quantile(const std::vector<double>& sorted, double share);
double median(std::vector<double> values);

/// Student's t at 97.5%.
double studentFactor(std::size_t degrees);

struct Interval {
    double low = 0;
    double high = 0;
};

/// One metric over a trial's measured samples, in milliseconds. Warm-up is left out; outliers are not.
struct Distribution {
    int count = 0;
    double median = 0;
    /// Holds the true median 95 times in 100. Fewer than six samples cannot give one.
    std::optional<Interval> interval;
    double minimum = 0;
    double lowerQuartile = 0;
    double upperQuartile = 0;
    double p95 = 0;
    double p99 = 0;
    double maximum = 0;
    int outliers = 0;

    /// Tukey's fences: 1.5 interquartile ranges beyond the quartiles.
    Interval fences() const;
    bool isOutlier(double value) const { return value < fences().low || value > fences().high; }

    /// The interval's farther end from the median, as a share of it; infinite without an interval.
    double uncertainty() const;
};

constexpr int fewestSamplesForInterval = 6;

/// In the order in which they were taken, without warm-up.
std::vector<double> measuredTimes(const std::vector<Sample>& samples, Metric metric);
Distribution summarise(const std::vector<Sample>& samples, Metric metric);
/// Each list is one burst, and none is empty.
Distribution summarise(const std::map<int, std::vector<double>>& bursts);

/// For scripts; it is never read.
void to_json(Json& json, const Distribution& times);

} // namespace jetdyno
