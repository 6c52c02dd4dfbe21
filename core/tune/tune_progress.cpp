#include "core/tune/tune_progress.h"

#include <fmt/core.h>

#include <cmath>

namespace jetdyno {
namespace {

std::string describeTimeLeft(double milliseconds)
{
    const double seconds = std::ceil(milliseconds / 1000);
    return seconds < 100    ? fmt::format("{:.0f} s", seconds)
           : seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                            : fmt::format("{:.1f} h", seconds / 3600);
}

} // namespace

void TuneProgress::beginStage(std::size_t index, std::size_t count)
{
    m_stage = index;
    m_stages = count;
}

void TuneProgress::stageProgressed(const std::string& activity, double share)
{
    m_activity = m_stages > 1 ? fmt::format("Part {} of {}: {}", m_stage + 1, m_stages, activity) : activity;
    m_stageShare = share;
    tell(share);
    paused();
}

void TuneProgress::beginRun(const RunRequest& request)
{
    m_isInFinals = request.marks.front().isFinal;
    next().runStarting(request);
}

void TuneProgress::progressed(const std::string& /*activity*/, double share)
{
    if (m_isInFinals)
        tell(m_stageShare + (1 - m_stageShare) * share);
}

void TuneProgress::tell(double stageShare)
{
    const double share = (static_cast<double>(m_stage) + stageShare) / static_cast<double>(m_stages);
    if (!m_paceFrom && stageShare > 0)
        m_paceFrom = {m_clock.elapsedMs(), share};
    const double tookMs = m_paceFrom ? m_clock.elapsedMs() - m_paceFrom->first : 0;
    const double done = m_paceFrom ? share - m_paceFrom->second : 0;
    const bool knowsPace = tookMs > 500 && done > 0;
    next().progressed(knowsPace
                          ? fmt::format("{}, about {} left", m_activity, describeTimeLeft(tookMs * (1 - share) / done))
                          : m_activity,
                      share);
}

void TuneProgress::trialFinished(const Trial& trial)
{
    if (trial.stopReason != StopReason::Stopped)
        next().trialFinished(trial);
}

void TuneProgress::paused()
{
    constexpr double shortestGapMs = 300;
    if (m_lastPauseMs > 0 && m_clock.elapsedMs() - m_lastPauseMs < shortestGapMs)
        return;
    next().paused();
    m_lastPauseMs = m_clock.elapsedMs();
}

} // namespace jetdyno
