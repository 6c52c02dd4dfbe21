#include "core/report/plotter.h"
#include "core/report/tune_text.h"

namespace jetdyno::charts {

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

} // namespace jetdyno::charts
