#pragma once

#include "core/measure/sample.h"

namespace jetdyno {

/// What tuning makes least. The first three are the figures' medians, in their order; p99 is that of total_ms.
enum class Objective { Kernel, Total, Frame, P99, Energy };

template <>
struct Names<Objective> {
    static constexpr const char* kind = "objective";
    static constexpr std::array all{"kernel", "total", "frame", "p99", "energy"};
};

/// Also takes a figure's own name, such as "kernel_ms". Throws InputError.
inline Objective parseObjective(const std::string& name)
{
    return parseName<Objective>(endsWith(name, "_ms") ? name.substr(0, name.size() - 3) : name);
}

inline Objective objectiveOf(Figure figure)
{
    return static_cast<Objective>(figure);
}

/// The time that it is, or mostly follows.
inline Figure figureOf(Objective objective)
{
    return objective == Objective::P99      ? Figure::Total
           : objective == Objective::Energy ? Figure::Frame
                                            : static_cast<Figure>(objective);
}

inline const char* titleOf(Objective objective)
{
    return objective == Objective::P99      ? "Host to host p99"
           : objective == Objective::Energy ? "Energy per frame"
                                            : titleOf(figureOf(objective));
}

/// A trial's part in a tuning.
struct TuneMark {
    std::string planId;
    Objective objective = Objective::Total;
    /// Measured again after the search, in turns with the other finalists.
    bool isFinal = false;
    /// The configuration that the gain is counted from.
    bool isStart = false;
};

} // namespace jetdyno
