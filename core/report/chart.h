#pragma once

#include "core/measure/trial.h"
#include "core/report/axis.h"

#include <variant>

/// Charts as plain shapes, in axis positions. Whatever draws them picks the colours and computes nothing.
namespace jetdyno {

struct Ink {
    std::variant<Processor, Phase> subject;
    /// Tells apart trials on one processor: 0 for the first.
    int shade = 0;

    bool operator==(const Ink& other) const { return subject == other.subject && shade == other.shade; }
};

struct Point {
    double x = 0;
    double y = 0;
};

/// Its points lie within the axes' ranges.
struct Curve {
    Ink ink;
    std::vector<Point> points;
    /// Down to y = 0.
    bool filled = false;
};

/// A rectangle, or a line where one of its sides has no length.
struct Box {
    enum class Fill { None, Light, Solid };

    Ink ink;
    Interval x;
    Interval y;
    /// An unfilled box only carries a tooltip.
    Fill fill = Fill::Solid;
    std::string tooltip;
};

struct Dot {
    /// A dot with no shape only carries a tooltip.
    enum class Shape { None, Ring, Disc };

    Ink ink;
    Point at;
    Shape shape = Shape::Disc;
    std::string tooltip;
};

struct LegendEntry {
    Ink ink;
    std::string label;
};

struct Chart {
    Axis x;
    Axis y;
    std::vector<Curve> curves;
    std::vector<Box> boxes;
    std::vector<Dot> dots;
    std::vector<LegendEntry> legend;
    /// What a reader needs in order to read it rightly.
    std::string note;

    /// Its rows are separate plots, and need something to tell them apart.
    bool hasLanes = false;

    bool isEmpty() const { return curves.empty() && boxes.empty() && dots.empty(); }
};

enum class ChartKind { Histogram, BoxPlot, Timeline, Phases, Board };

template <>
struct Names<ChartKind> {
    static constexpr const char* kind = "chart";
    static constexpr std::array all{"histogram", "box-plot", "timeline", "phases", "board"};
};

struct ChartOptions {
    Figure figure = Figure::Total;
    bool logTime = false;
    /// The part of the x axis to show, in positions.
    std::optional<Interval> zoom;
};

/// Failed trials are left out.
Chart buildChart(ChartKind kind, const std::vector<NumberedTrial>& trials, const ChartOptions& options);

} // namespace jetdyno
