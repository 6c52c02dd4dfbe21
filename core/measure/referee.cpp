#include "core/measure/referee.h"

#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {

void ExactReferee::check(Trial& trial, const ImageView& output, RunObserver& observer)
{
    const Difference difference = compareImages(output, m_reference->view());
    const bool isFirst = !trial.outputCheck;
    trial.outputCheck = difference;
    if (difference.pixels > 0) {
        trial.failure = {wrongOutput, fmt::format("wrong output: {} {} from the reference, the first at ({}, {})",
                                                  formatCount(static_cast<double>(difference.pixels)),
                                                  difference.pixels == 1 ? "pixel differs" : "pixels differ",
                                                  difference.firstX, difference.firstY)};
        trial.findings.push_back(*trial.failure);
        observer.outputChecked(trial, copyOf(output));
    } else if (isFirst) {
        // The two are equal, so sharing the reference saves a copy of a large image.
        observer.outputChecked(trial, m_reference);
    }
}

} // namespace jetdyno
