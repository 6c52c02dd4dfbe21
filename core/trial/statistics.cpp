#include "core/trial/statistics.h"

#include "core/support/lists.h"

#include <cmath>
#include <limits>
#include <map>
#include <numeric>

namespace jetdyno {
namespace {

/// The pair of order statistics that the binomial distribution gives for independent samples.
Interval rankInterval(const std::vector<double>& sorted)
{
    const auto count = static_cast<double>(sorted.size());
    double logChance = -count * std::log(2.0);
    double tail = std::exp(logChance);
    std::size_t outside = 0;
    for (;; ++outside) {
        const auto below = static_cast<double>(outside);
        logChance += std::log((count - below) / (below + 1));
        tail += std::exp(logChance);
        if (tail > 0.025)
            return {sorted[outside], sorted[sorted.size() - 1 - outside]};
    }
}

/// Samples of one burst share its clocks and its buffers, so they agree better than bursts do. This is the
/// half-width that the disagreement between bursts implies, as a factor on the median.
double betweenBurstFactor(const std::map<int, std::vector<double>>& bursts)
{
    std::vector<double> logs;
    for (const auto& [burst, values] : bursts) {
        if (const double middle = median(values); middle > 0)
            logs.push_back(std::log(middle));
    }
    if (logs.size() < 2)
        return 1;
    const auto count = static_cast<double>(logs.size());
    const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / count;
    double squares = 0;
    for (const double value : logs)
        squares += (value - mean) * (value - mean);
    return std::exp(studentFactor(logs.size() - 1) * std::sqrt(squares / (count - 1) / count));
}

} // namespace

/// The series is within 0.3% from five degrees of freedom on.
double studentFactor(std::size_t degrees)
{
    constexpr std::array exact{12.706, 4.303, 3.182, 2.776};
    if (degrees <= exact.size())
        return exact[degrees - 1];
    const auto n = static_cast<double>(degrees);
    return 1.96 + 2.3723 / n + 2.8225 / (n * n) + 2.556 / (n * n * n);
}

double quantile(const std::vector<double>& sorted, double share)
{
    const double position = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, sorted.size() - 1);
    return sorted[below] + (sorted[above] - sorted[below]) * (position - static_cast<double>(below));
}

double median(std::vector<double> values)
{
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
    std::nth_element(values.begin(), middle, values.end());
    return values.size() % 2 == 1 ? *middle : *middle + (*std::min_element(middle + 1, values.end()) - *middle) * 0.5;
}

Interval Distribution::fences() const
{
    const double reach = 1.5 * (upperQuartile - lowerQuartile);
    return {lowerQuartile - reach, upperQuartile + reach};
}

double Distribution::uncertainty() const
{
    if (!interval || median <= 0)
        return std::numeric_limits<double>::infinity();
    return std::max(median - interval->low, interval->high - median) / median;
}

std::vector<double> measuredTimes(const std::vector<Sample>& samples, Metric metric)
{
    std::vector<double> times;
    for (const Sample& sample : samples) {
        if (!sample.warmUp)
            times.push_back(sample.time(metric));
    }
    return times;
}

Distribution summarise(const std::vector<Sample>& samples, Metric metric)
{
    std::map<int, std::vector<double>> bursts;
    for (const Sample& sample : samples) {
        if (!sample.warmUp)
            bursts[sample.burst].push_back(sample.time(metric));
    }
    return summarise(bursts);
}

Distribution summarise(const std::map<int, std::vector<double>>& bursts)
{
    std::vector<double> values;
    for (const auto& [burst, times] : bursts)
        values.insert(values.end(), times.begin(), times.end());
    Distribution result;
    if (values.empty())
        return result;
    std::sort(values.begin(), values.end());
    result.count = static_cast<int>(values.size());
    result.minimum = values.front();
    result.lowerQuartile = quantile(values, 0.25);
    result.median = quantile(values, 0.5);
    result.upperQuartile = quantile(values, 0.75);
    result.p95 = quantile(values, 0.95);
    result.p99 = quantile(values, 0.99);
    result.maximum = values.back();
    result.outliers = static_cast<int>(countWhere(values, [&](double value) { return result.isOutlier(value); }));
    if (result.count >= fewestSamplesForInterval) {
        const Interval ranks = rankInterval(values);
        const double factor = betweenBurstFactor(bursts);
        result.interval = {std::min(ranks.low, result.median / factor), std::max(ranks.high, result.median * factor)};
    }
    return result;
}

} // namespace jetdyno
