#include "core/report/sweep_charts.h"

#include "core/report/chart_parts.h"
#include "core/report/tune_text.h"
#include "core/support/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno::charts {
namespace {

/// Spans the values with a margin, which a log axis needs all to be positive for.
Axis axisAround(Scale scale, std::string title, const std::vector<double>& values)
{
    Axis axis{scale, std::move(title), {0, 1}, {}};
    if (values.empty())
        return axis;
    const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
    axis.range = {axis.positionOf(*lowest * 0.99), axis.positionOf(*highest * 1.01)};
    const double margin = 0.06 * (axis.range.high - axis.range.low);
    axis.range = {axis.range.low - margin, axis.range.high + margin};
    return axis;
}

Axis costAxis(const Study& study, Objective objective, const std::vector<double>& costs)
{
    return axisAround(objective == Objective::Energy ? Scale::LogNumber : Scale::LogTime,
                      costTitle(study, objective) + (objective == Objective::Energy ? ", J" : ""), costs);
}

/// Those of the last trial's job that have this cost.
Study measuredRivals(const Study& study, Objective objective)
{
    Study rivals;
    std::copy_if(study.begin(), study.end(), std::back_inserter(rivals), [&](const NumberedTrial& entry) {
        return entry.trial->isRivalOf(*study.back().trial) && costOf(*entry.trial, objective);
    });
    return rivals;
}

/// Adds dots at values, one at the most for each pixel or so, and lines cut to the x axis.
class Plotter {
public:
    Plotter(Chart& chart, const ChartOptions& options) : m_chart(chart)
    {
        chart.x.range = options.zoom.value_or(chart.x.range);
    }

    void addDot(const NumberedTrial& entry, Point value, Objective objective, Dot::Shape shape, int shade = 0)
    {
        const Point at = positionOf(value);
        const auto pixel = [](const Interval& range, double position) {
            return static_cast<int>((position - range.low) / (range.high - range.low) * 160);
        };
        const Ink ink{entry.trial->config.processor, shade};
        if (holds(m_chart.x.range, at.x) &&
            m_taken.insert({pixel(m_chart.x.range, at.x), pixel(m_chart.y.range, at.y), shape}).second)
            m_chart.dots.push_back({ink, at, shape, describePoint(entry, objective), entry.number});
    }

    /// The values rise in x.
    void addLine(const Ink& ink, const std::vector<Point>& values)
    {
        const Interval& range = m_chart.x.range;
        Curve curve{ink, {}, false};
        for (std::size_t index = 1; index < values.size(); ++index) {
            const Point from = positionOf(values[index - 1]);
            const Point to = positionOf(values[index]);
            for (const Point& end :
                 to.x<range.low || from.x> range.high ? std::vector<Point>{} : std::vector{from, to}) {
                const double x = std::clamp(end.x, range.low, range.high);
                const double y = x == end.x ? end.y : from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x);
                curve.points.push_back({x, std::clamp(y, m_chart.y.range.low, m_chart.y.range.high)});
            }
        }
        if (!curve.points.empty())
            m_chart.curves.push_back(std::move(curve));
    }

private:
    Point positionOf(Point value) const { return {m_chart.x.positionOf(value.x), m_chart.y.positionOf(value.y)}; }

    Chart& m_chart;
    std::set<std::tuple<int, int, Dot::Shape>> m_taken;
};

void addProcessorsToLegend(Chart& chart, const Study& study)
{
    for (const Processor processor : allValues<Processor>()) {
        if (std::any_of(study.begin(), study.end(), [&](const NumberedTrial& entry) {
                return entry.trial->config.processor == processor && !entry.trial->config.isRecorded();
            }))
            chart.legend.push_back({{processor}, titleOf(processor)});
    }
}

} // namespace

Objective shownObjective(const Study& study, const ChartOptions& options)
{
    const std::optional<TuneMark>& mark = study.back().trial->tune;
    return mark && mark->objective >= Objective::P99 && figureOf(mark->objective) == options.figure
               ? mark->objective
               : objectiveOf(options.figure);
}

std::string costTitle(const Study& study, Objective objective)
{
    return study.back().trial->config.isRecorded() ? "Recorded time" : titleOf(objective);
}

std::string describePoint(const NumberedTrial& entry, Objective objective)
{
    const Trial& trial = *entry.trial;
    const std::optional<double> cost = costOf(trial, objective);
    return fmt::format("#{} {}\n{}", entry.number, describe(trial.config),
                       cost ? formatCost(*cost, objective) : "failed: " + trial.status());
}

Study withFinalsInstead(const Study& study)
{
    const auto isFinal = [](const NumberedTrial& entry) { return entry.trial->tune && entry.trial->tune->isFinal; };
    Study finals;
    std::copy_if(study.begin(), study.end(), std::back_inserter(finals), isFinal);
    Study settled;
    std::copy_if(study.begin(), study.end(), std::back_inserter(settled), [&](const NumberedTrial& entry) {
        return isFinal(entry) || std::none_of(finals.begin(), finals.end(), [&](const NumberedTrial& again) {
                   return again.trial->isRivalOf(*entry.trial) && again.trial->config == entry.trial->config;
               });
    });
    return settled;
}

Chart bestSoFar(const Study& study, const ChartOptions& options)
{
    const Objective objective = shownObjective(study, options);
    Study searched;
    std::vector<double> costs;
    for (const NumberedTrial& entry : study) {
        const Trial& trial = *entry.trial;
        if (!trial.isRivalOf(*study.back().trial) || (trial.tune && trial.tune->isFinal))
            continue;
        searched.push_back(entry);
        if (const std::optional<double> cost = costOf(trial, objective))
            costs.push_back(*cost);
    }
    Chart chart;
    chart.x = {Scale::Count, "Points tried", {0, 1.02 * std::max(static_cast<double>(searched.size()), 10.0)}, {}};
    chart.y = costAxis(study, objective, costs);
    Plotter plotter(chart, options);
    std::map<Processor, std::vector<Point>> stairs;
    for (std::size_t index = 0; index < searched.size(); ++index) {
        const Trial& trial = *searched[index].trial;
        const Point point{static_cast<double>(index + 1), costOf(trial, objective).value_or(0)};
        if (point.y <= 0)
            continue;
        std::vector<Point>& steps = stairs[trial.config.processor];
        const bool isNewBest = steps.empty() || point.y < steps.back().y;
        if (isNewBest && !steps.empty())
            steps.push_back({point.x, steps.back().y});
        if (isNewBest)
            steps.push_back(point);
        plotter.addDot(searched[index], point, objective, isNewBest ? Dot::Shape::Large : Dot::Shape::Disc);
    }
    for (auto& [processor, steps] : stairs) {
        steps.push_back({static_cast<double>(searched.size()), steps.back().y});
        plotter.addLine({processor}, steps);
    }
    addProcessorsToLegend(chart, searched);
    chart.note = "the line is the best so far";
    return chart;
}

Study bestOfEachMode(const Study& study, const ChartOptions& options)
{
    const Objective objective = shownObjective(study, options);
    std::map<std::pair<Processor, MemoryMode>, NumberedTrial> best;
    for (const NumberedTrial& entry : measuredRivals(study, objective)) {
        NumberedTrial& kept =
            best.insert({{entry.trial->config.processor, entry.trial->config.memory}, entry}).first->second;
        // A finalist's time is the surer one.
        const auto rankOf = [&](const Trial& trial) {
            return std::pair(!(trial.tune && trial.tune->isFinal && trial.tune->objective == objective),
                             costOf(trial, objective));
        };
        if (rankOf(*entry.trial) < rankOf(*kept.trial))
            kept = entry;
    }
    Study chosen;
    for (const auto& [mode, entry] : best) {
        if (!entry.trial->config.isRecorded())
            chosen.push_back(entry);
    }
    return chosen;
}

Chart energyFront(const Study& study, const ChartOptions& options)
{
    Study rivals = withFinalsInstead(measuredRivals(study, Objective::Energy));
    const auto valueOf = [&](const NumberedTrial& entry) {
        return Point{entry.trial->summary[options.figure].median, costOf(*entry.trial, Objective::Energy).value_or(0)};
    };
    std::sort(rivals.begin(), rivals.end(), [&](const NumberedTrial& left, const NumberedTrial& right) {
        return std::pair(valueOf(left).x, valueOf(left).y) < std::pair(valueOf(right).x, valueOf(right).y);
    });
    std::vector<double> times;
    std::vector<double> joules;
    for (const NumberedTrial& entry : rivals) {
        times.push_back(valueOf(entry).x);
        joules.push_back(valueOf(entry).y);
    }
    Chart chart;
    chart.whenEmpty = "No energy was measured; check Energy, and run or tune";
    chart.x = axisAround(Scale::LogTime, titleOf(options.figure), times);
    chart.y = costAxis(study, Objective::Energy, joules);
    Plotter plotter(chart, options);
    std::vector<Point> front;
    for (const NumberedTrial& entry : rivals) {
        const bool isOnFront = front.empty() || valueOf(entry).y < front.back().y;
        if (isOnFront)
            front.push_back(valueOf(entry));
        plotter.addDot(entry, valueOf(entry), Objective::Energy, isOnFront ? Dot::Shape::Large : Dot::Shape::Disc);
    }
    plotter.addLine({Phase::Read}, front);
    addProcessorsToLegend(chart, rivals);
    chart.note = "large dots: the Pareto front, which nothing beats in both";
    return chart;
}

Chart sizeSweep(const Study& study, const ChartOptions& options)
{
    TrialList trials;
    std::map<const Trial*, int> numbers;
    for (const auto& [number, trial, name] : study) {
        trials.push_back(trial);
        numbers[trial] = number;
    }
    const std::vector<SizeStep> whole = sizeSteps(trials, Figure::Total);
    const std::vector<SizeStep> resident = sizeSteps(trials, Figure::Kernel);
    struct Line {
        Ink ink;
        const char* label;
        const std::vector<SizeStep>& steps;
        const Trial* SizeStep::*side;
        Figure figure;
        std::vector<Point> points = {};
        Study entries = {};
    };
    std::array<Line, 3> lines{{{{Processor::Cpu}, "CPU", whole, &SizeStep::cpu, Figure::Total},
                               {{Processor::Gpu}, "GPU, host to host", whole, &SizeStep::gpu, Figure::Total},
                               {{Processor::Gpu, 2}, "GPU, data resident", resident, &SizeStep::gpu, Figure::Kernel}}};
    std::vector<double> sizes;
    std::vector<double> times;
    for (Line& line : lines) {
        for (const SizeStep& step : line.steps) {
            if (const Trial* trial = step.*line.side) {
                line.points.push_back({sizes.emplace_back(1e-6 * step.format.width * step.format.height),
                                       times.emplace_back(trial->summary[line.figure].median)});
                line.entries.push_back({numbers[trial], trial});
            }
        }
    }
    Chart chart;
    chart.whenEmpty = "Give the sweep two or more image sizes";
    if (whole.size() < 2)
        return chart;
    chart.x = axisAround(Scale::LogNumber, whole.front().isArray ? "Millions of elements" : "Megapixels", sizes);
    chart.y = axisAround(Scale::LogTime, "Best time", times);
    Plotter plotter(chart, options);
    for (const Line& line : lines) {
        plotter.addLine(line.ink, line.points);
        for (std::size_t index = 0; index < line.points.size(); ++index)
            plotter.addDot(line.entries[index], line.points[index], objectiveOf(line.figure), Dot::Shape::Large,
                           line.ink.shade);
        if (const std::string crossover = describeCrossover(line.steps, line.figure); !line.points.empty())
            chart.legend.push_back(
                {line.ink, line.label + (line.side == &SizeStep::gpu && !crossover.empty() ? ": " + crossover : "")});
    }
    return chart;
}

Chart roofline(const Study& study, const ChartOptions& options)
{
    Study placed;
    std::map<Processor, std::pair<double, double>> roofs;
    std::vector<double> intensities;
    std::vector<double> rates;
    for (const NumberedTrial& entry : study) {
        const Trial& trial = *entry.trial;
        const Ceilings& ceilings = trial.conditions.ceilings;
        const auto roof = trial.config.processor == Processor::Gpu
                              ? std::pair(ceilings.deviceCopy, ceilings.deviceArithmetic)
                              : std::pair(ceilings.hostCopy, ceilings.hostArithmetic);
        if (!trial.hasTimes() || trial.operations <= 0 || roof.first <= 0 || roof.second <= 0)
            continue;
        placed.push_back(entry);
        roofs[trial.config.processor] = std::max(roofs[trial.config.processor], roof);
        intensities.push_back(trial.operations / static_cast<double>(trial.bytesMoved));
        rates.push_back(intensities.back() * trial.bandwidth());
    }
    Chart chart;
    if (placed.empty())
        return chart;
    double least = *std::min_element(intensities.begin(), intensities.end());
    double most = *std::max_element(intensities.begin(), intensities.end());
    for (const auto& [processor, roof] : roofs) {
        least = std::min(least, roof.second / roof.first);
        most = std::max(most, roof.second / roof.first);
    }
    for (const auto& [processor, roof] : roofs)
        rates.insert(rates.end(), {roof.first * least / 4, roof.second});
    chart.x = axisAround(Scale::LogNumber, "Operations for each byte moved", {least / 4, most * 4});
    chart.y = axisAround(Scale::LogNumber, "Billion operations a second", rates);
    Plotter plotter(chart, options);
    for (const auto& [processor, roof] : roofs) {
        const auto [bandwidth, arithmetic] = roof;
        plotter.addLine(
            {processor},
            {{least / 4, bandwidth * least / 4}, {arithmetic / bandwidth, arithmetic}, {most * 4, arithmetic}});
        chart.legend.push_back({{processor},
                                fmt::format("{}: {}, {} GFLOP/s", titleOf(processor), formatBandwidth(bandwidth),
                                            formatNumber(arithmetic))});
    }
    for (std::size_t index = 0; index < placed.size(); ++index)
        plotter.addDot(placed[index], {intensities[index], rates[index]}, Objective::Kernel, Dot::Shape::Ring);
    chart.note = "packed 8-bit work can pass the flat roof";
    return chart;
}

} // namespace jetdyno::charts
