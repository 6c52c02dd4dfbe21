#pragma once

#include "core/support/descriptor.h"
#include "core/tune/tuner.h"
#include "ui/bridge/run_update.h"

namespace jetdyno {

class OpenSession;

/// A tuning's place in the session while the worker carries it out. Its functions throw InputError.
class OpenTuning {
public:
    enum class Ending { Over, Paused, AwaitsReboot };

    /// Puts the plan into the session, or takes up the same one if that was paused.
    OpenTuning(OpenSession& session, Machine machine, const Plan& plan);

    const Plan& plan() const { return m_plan; }
    TuneTask task(ImageSet inputs) const;
    /// Empty unless it is being resumed under other conditions.
    std::string warning() const;

    void noteEnd(const TuningEnd& end) { m_end = end; }
    void giveUp() { m_isGivenUp = true; }

    /// Once the worker has stopped, records how it came out.
    Ending close();
    /// Returns what went wrong, if anything.
    std::string rememberWinner() const;

private:
    TrialList trials() const;

    OpenSession& m_session;
    Machine m_machine;
    Plan m_plan;
    Descriptor m_claim;
    bool m_isResumed;
    bool m_isGivenUp = false;
    /// Stays unset if it was refused.
    std::optional<TuningEnd> m_end;
};

} // namespace jetdyno
