#include "core/measure/reference_cache.h"

#include <atomic>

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
    auto reference = std::make_shared<Image>(job.layout().output);
    const std::vector<ImageView> inputs = request.inputs.views();
    const int height = job.allRows().end;
    std::atomic<bool> incomplete = false;
#pragma omp parallel for schedule(dynamic, 4)
    for (int y = 0; y < height; ++y) {
        if (observer.stopRequested())
            incomplete = true;
        else
            job.computeReference(inputs, reference->mutableView(), {y, y + 1});
    }
    if (incomplete)
        throw Cancelled();

    m_job = JobIdentity(request);
    m_reference = reference;
    return m_reference;
}

} // namespace jetdyno
