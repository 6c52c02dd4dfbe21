#include "core/measure/referee.h"

#include "core/support/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace jetdyno {

SharedImage ExactReferee::usedPartsIfWrong(const CountedList& list, const ImageView& output) const
{
    const std::byte* expected = m_reference->view().data;
    auto parts = list.usedParts(expected);
    parts.emplace_back(0, sizeof(std::uint32_t));
    if (std::all_of(parts.begin(), parts.end(), [&](const auto& part) {
            return std::memcmp(output.data + part.first, expected + part.first, part.second) == 0;
        }))
        return nullptr;
    auto used = std::make_shared<Image>(output.format);
    std::memset(used->mutableView().data, 0, output.format.bytes());
    for (const auto& [offset, bytes] : parts)
        std::memcpy(used->mutableView().data + offset, output.data + offset, bytes);
    return used;
}

void ExactReferee::check(Trial& trial, const ImageView& output, RunObserver& observer)
{
    const SharedImage used = m_list ? usedPartsIfWrong(*m_list, output) : nullptr;
    const Difference difference =
        m_list && !used ? Difference{} : compareImages(used ? used->view() : output, m_reference->view());
    const bool isFirst = !trial.outputCheck;
    trial.outputCheck = difference;
    if (difference.pixels > 0) {
        trial.failure = {wrongOutput, fmt::format("wrong output: {} {} from the reference, the first at ({}, {})",
                                                  formatCount(static_cast<double>(difference.pixels)),
                                                  difference.pixels == 1 ? "pixel differs" : "pixels differ",
                                                  difference.firstX, difference.firstY)};
        trial.findings.push_back(*trial.failure);
        observer.outputChecked(trial, used ? used : copyOf(output));
    } else if (isFirst) {
        // The two are equal, so sharing the reference saves a copy of a large image.
        observer.outputChecked(trial, m_reference);
    }
}

} // namespace jetdyno
