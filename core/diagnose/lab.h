#pragma once

#include "core/diagnose/advice.h"
#include "core/measure/rig.h"
#include "core/support/clock.h"
#include "core/support/text.h"
#include "core/workload/selection.h"

#include <deque>

namespace jetdyno {

/// The kinds of an ExperimentMark.
constexpr const char* diagnosisKind = "diagnose";
constexpr const char* tryKind = "try";
constexpr std::string_view caseKindPrefix = "case:";

inline bool isCase(const ExperimentMark& mark)
{
    return startsWith(mark.kind, caseKindPrefix);
}

struct Experiment {
    /// As ExperimentMark::step.
    std::string step;
    Change change;
};

/// Measures experiments, and marks their trials as parts of one question. It leaves the board in the last profile.
class Lab {
public:
    /// The observer hears of each run before it starts, and never of a trial that was stopped with nothing to show.
    Lab(Rig& rig, const Catalogue& catalogue, RunObserver& observer, const std::string& kind, Figure figure);

    /// Those that can share a run take turns in it. Throws InputError.
    void race(const ImageSet& inputs, const std::vector<Experiment>& experiments, const Sampling& sampling);
    /// The same, but what cannot run is passed over, and added to problems().
    void raceIfPossible(const ImageSet& inputs, const std::vector<Experiment>& experiments, const Sampling& sampling);

    /// Puts the board into the selection's profile, and gives its rivals there. Throws InputError.
    std::vector<Config> configsOf(const Selection& selection, SensorUse sensors);

    /// From the lab's construction. What is running then is stopped.
    void setDeadline(double ms) { m_deadlineMs = ms; }
    double remainingMs() const { return m_deadlineMs - m_clock.elapsedMs(); }
    bool isOver() const { return remainingMs() <= 0 || m_observer.stopRequested(); }
    void setFigure(Figure figure) { m_mark.figure = figure; }

    const Catalogue& catalogue() const { return m_catalogue; }
    Machine machine() const { return m_rig.runner().machine(); }
    RunObserver& observer() const { return m_observer; }
    const std::deque<Trial>& trials() const { return m_trials; }
    const std::vector<std::string>& problems() const { return m_problems; }

private:
    void runTogether(const ImageSet& inputs, const std::vector<Experiment>& rivals, Sampling sampling);
    Config configFor(const Change& change) const;

    Rig& m_rig;
    const Catalogue& m_catalogue;
    RunObserver& m_observer;
    ExperimentMark m_mark;
    Stopwatch m_clock;
    double m_deadlineMs = std::numeric_limits<double>::infinity();
    std::deque<Trial> m_trials;
    std::vector<std::string> m_problems;
};

} // namespace jetdyno
