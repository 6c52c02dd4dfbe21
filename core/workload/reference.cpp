#include "core/workload/reference.h"

#include "core/support/arithmetic.h"

#include <atomic>

namespace jetdyno {

SharedImage computeReference(const Job& job, const std::vector<ImageView>& inputs,
                             const std::function<bool()>& shouldStop)
{
    auto reference = std::make_shared<Image>(job.layout().output);
    const int height = job.allRows().end;
    const int rows = job.referenceRows();
    const int bands = divideRoundingUp(height, rows);
    std::atomic<bool> incomplete = false;
#pragma omp parallel for schedule(dynamic) if (bands > 1)
    for (int band = 0; band < bands; ++band) {
        if (shouldStop())
            incomplete = true;
        else
            job.computeReference(inputs, reference->mutableView(),
                                 {band * rows, band * rows + std::min(rows, height - band * rows)});
    }
    if (incomplete)
        throw Cancelled();
    return reference;
}

} // namespace jetdyno
