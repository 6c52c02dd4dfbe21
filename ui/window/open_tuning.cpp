#include "ui/window/open_tuning.h"

#include "core/session/session_folder.h"
#include "core/tune/remembered.h"
#include "ui/trials/open_session.h"

namespace jetdyno {

OpenTuning::OpenTuning(OpenSession& session, Machine machine, const Plan& plan)
    : m_session(session), m_machine(std::move(machine)), m_plan(session.keepPending(m_machine, plan)),
      m_claim(claimPlan(session.pathForRun(m_machine), m_plan)), m_isResumed(!trials().empty())
{
}

TrialList OpenTuning::trials() const
{
    return trialsOfPlan(listOf(m_session.trials()), m_plan.id);
}

TuneTask OpenTuning::task(ImageSet inputs) const
{
    TuneTask task{m_plan, std::move(inputs), {}};
    for (const Trial* trial : trials())
        task.earlier.push_back(*trial);
    return task;
}

std::string OpenTuning::warning() const
{
    return m_isResumed ? describeChangedConditions(m_plan, m_machine) : "";
}

OpenTuning::Ending OpenTuning::close()
{
    m_claim = {};
    const bool ranThrough = m_end && !m_end->wasStopped;
    if (ranThrough && !m_end->awaitedModes.empty()) {
        m_plan.awaitedModes = m_end->awaitedModes;
        m_session.keepPending(m_machine, m_plan);
        return Ending::AwaitsReboot;
    }
    // What was refused at its first attempt would only be refused again.
    if (!ranThrough && !m_isGivenUp && (m_end || m_isResumed))
        return Ending::Paused;
    m_session.endPlan(m_plan);
    return Ending::Over;
}

std::string OpenTuning::rememberWinner() const
{
    return m_end && !m_end->wasStopped ? rememberWinners(trials(), m_plan.sweep.value_or(Sweep{}).objective, m_machine)
                                       : "";
}

} // namespace jetdyno
