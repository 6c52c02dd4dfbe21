#include "core/recording/frames.h"

#include <numeric>
#include <set>
#include <tuple>
#include <utility>

namespace jetdyno {
namespace {

/// Calls that do the same thing from the same place in the code, whatever their sizes, threads and streams.
struct Step {
    const Operation* example = nullptr;
    std::size_t count = 0;
    double weightNs = 0;
};

/// How well the calls of one step cut the recording into frames.
struct Cut {
    std::size_t anchor = 0;
    std::size_t count = 0;
    /// The weight of the steps that nearly every frame has.
    double coveredNs = 0;
    /// How many of these three those do: upload, download, and wait for the GPU.
    int completeness = 0;
    bool waits = false;
};

class FrameFinder {
public:
    explicit FrameFinder(const Recording& recording) : m_recording(recording)
    {
        std::map<std::tuple<int, std::string, int, CopyDirection>, std::size_t> known;
        for (const Operation& operation : recording.operations) {
            const auto [entry, isNew] = known.insert(
                {{operation.stack, operation.function, operation.kernel, operation.direction}, m_steps.size()});
            if (isNew)
                m_steps.push_back({&operation});
            m_stepOf.push_back(entry->second);
        }
        const auto& calls = recording.calls;
        m_first = static_cast<std::size_t>(
            std::partition_point(calls.begin(), calls.end(),
                                 [&](const RecordedCall& call) { return call.startNs < recording.unbrokenFromNs; }) -
            calls.begin());
        for (std::size_t index = m_first; index < calls.size(); ++index) {
            Step& step = m_steps[stepAt(index)];
            // A first call may load code, and would outweigh all the rest.
            if (step.count++ > 0)
                step.weightNs += static_cast<double>(std::max(calls[index].durationNs, calls[index].gpuNs)) + 1;
        }
    }

    /// A frame is the shortest round that is a whole job. So a loop of launches within it is no frame, and neither are
    /// the hundred frames between two reports.
    std::optional<Cut> bestCut() const
    {
        constexpr double enoughCover = 0.5;
        std::vector<Cut> cuts;
        double mostCoveredNs = 0;
        for (const std::size_t anchor : likelyAnchors())
            mostCoveredNs = std::max(mostCoveredNs, cuts.emplace_back(cutAt(anchor)).coveredNs);
        std::optional<Cut> best;
        for (const Cut& cut : cuts) {
            if (cut.coveredNs > enoughCover * mostCoveredNs &&
                (!best || std::pair(cut.completeness, cut.count) > std::pair(best->completeness, best->count)))
                best = cut;
        }
        return best;
    }

    Frames framesOf(const Cut& cut) const
    {
        Frames frames;
        std::int64_t gpuDoneNs = 0;
        std::size_t seen = 0;
        for (std::size_t index = 0; index < m_recording.calls.size(); ++index) {
            const RecordedCall& call = m_recording.calls[index];
            if (stepAt(index) == cut.anchor) {
                // A program that never waits runs ahead of the GPU, whose pace is then the frames'.
                const std::int64_t beginsNs = cut.waits ? call.startNs : std::max(call.startNs, gpuDoneNs);
                frames.startUpNs = ++seen == 2 ? beginsNs : frames.startUpNs;
                frames.thread = m_recording.operationOf(call).thread;
                if (seen >= 2 && index >= m_first) {
                    frames.boundsNs.push_back(beginsNs);
                    frames.firstCalls.push_back(index);
                }
            }
            gpuDoneNs = std::max(gpuDoneNs, call.gpuEndNs());
        }
        return frames;
    }

private:
    std::size_t stepAt(std::size_t call) const
    {
        return m_stepOf[static_cast<std::size_t>(m_recording.calls[call].operation)];
    }

    /// Of the steps that are made equally often, the first stands for all.
    std::vector<std::size_t> likelyAnchors() const
    {
        constexpr std::size_t fewestRounds = 3;
        constexpr std::size_t mostAnchors = 24;
        std::map<std::size_t, std::pair<double, std::size_t>> byCount;
        for (std::size_t index = 0; index < m_steps.size(); ++index) {
            const Step& step = m_steps[index];
            const CallKind kind = step.example->kind;
            if (step.count >= fewestRounds && kind <= CallKind::Wait && !step.example->isCaptured)
                byCount.insert({step.count, {0, index}}).first->second.first += step.weightNs;
        }
        std::vector<std::pair<double, std::size_t>> ranked;
        for (const auto& [count, entry] : byCount)
            ranked.push_back(entry);
        std::sort(ranked.rbegin(), ranked.rend());
        std::vector<std::size_t> anchors;
        for (std::size_t index = 0; index < std::min(ranked.size(), mostAnchors); ++index)
            anchors.push_back(ranked[index].second);
        return anchors;
    }

    Cut cutAt(std::size_t anchor) const
    {
        // Another thread's calls fall now into one frame and now into the next.
        constexpr double nearlyEvery = 0.75;
        Cut cut{anchor, m_steps[anchor].count};
        std::vector<std::size_t> rounds(m_steps.size());
        std::vector<std::size_t> lastRound(m_steps.size());
        for (std::size_t index = m_first, round = 0; index < m_recording.calls.size(); ++index) {
            const std::size_t step = stepAt(index);
            round += step == anchor ? 1 : 0;
            if (round < cut.count && std::exchange(lastRound[step], round) != round)
                ++rounds[step];
        }
        bool computes = false;
        std::set<CopyDirection> transfers;
        for (std::size_t index = 0; index < m_steps.size(); ++index) {
            if (static_cast<double>(rounds[index]) < nearlyEvery * static_cast<double>(cut.count - 1))
                continue;
            const Operation& operation = *m_steps[index].example;
            cut.coveredNs += m_steps[index].weightNs;
            computes = computes || operation.kind <= CallKind::Graph;
            if (operation.isTransfer())
                transfers.insert(operation.direction);
            cut.waits = cut.waits || operation.waits();
        }
        cut.completeness = static_cast<int>(transfers.size()) + (cut.waits ? 1 : 0);
        // A loop that only allocates or uploads is a program's start-up.
        cut.coveredNs = computes ? cut.coveredNs : 0;
        return cut;
    }

    const Recording& m_recording;
    std::vector<Step> m_steps;
    /// By operation.
    std::vector<std::size_t> m_stepOf;
    /// The first call after any that were dropped.
    std::size_t m_first = 0;
};

} // namespace

std::vector<double> Frames::timesMs() const
{
    std::vector<double> times;
    for (std::size_t index = 0; index < count(); ++index)
        times.push_back(static_cast<double>(boundsNs[index + 1] - boundsNs[index]) / 1e6);
    return times;
}

Frames findFrames(const Recording& recording)
{
    const FrameFinder finder(recording);
    const std::optional<Cut> cut = finder.bestCut();
    return cut ? finder.framesOf(*cut) : Frames{};
}

} // namespace jetdyno
