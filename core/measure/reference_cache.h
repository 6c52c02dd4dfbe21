#pragma once

#include "core/measure/job_identity.h"

namespace jetdyno {

/// The scalar reference of the latest job. It can take seconds, and a change of geometry must not wait for it.
class ReferenceCache {
public:
    /// Forgets a reference that belongs to other work, and says whether one is left.
    bool keepOnlyFor(const RunRequest& request);

    /// Throws Cancelled.
    SharedImage get(const RunRequest& request, const Job& job, RunObserver& observer);

private:
    JobIdentity m_job;
    SharedImage m_reference;
};

} // namespace jetdyno
