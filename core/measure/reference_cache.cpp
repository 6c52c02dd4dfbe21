#include "core/measure/reference_cache.h"

#include "core/workload/reference.h"

namespace jetdyno {

bool ReferenceCache::keepOnlyFor(const RunRequest& request)
{
    if (!m_job.matches(request))
        m_reference.reset();
    return m_reference != nullptr;
}

SharedImage ReferenceCache::get(const RunRequest& request, const Job& job, RunObserver& observer)
{
    if (keepOnlyFor(request))
        return m_reference;

    observer.progressed("Computing the reference", 0);
    m_reference = computeReference(job, request.inputs.views(), [&] { return observer.stopRequested(); });
    m_job = JobIdentity(request);
    return m_reference;
}

} // namespace jetdyno
