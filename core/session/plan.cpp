#include "core/session/plan.h"

#include "core/support/clock.h"

#include <fmt/core.h>

namespace jetdyno {

Plan makePlan(const ImageSource& images, const Selection& selection, const Sampling& sampling)
{
    return {uniqueTimestamp(), images, selection, sampling, readPowerState().modeId};
}

std::string describe(const Plan& plan)
{
    const PowerProfile& power = plan.selection.power;
    return plan.selection.workload + (power.modeId ? " in " + readPowerModes().titleOf(*power.modeId) : "");
}

bool canRunNow(const Plan& plan)
{
    try {
        requireReachable(plan.selection.power, readPowerModes(), readPowerState());
        return true;
    } catch (const InputError&) {
        return false;
    }
}

std::string describeWayBack(const Plan& plan)
{
    if (!plan.madeInMode || plan.madeInMode == readPowerState().modeId)
        return {};
    return fmt::format("the board was in {} when these trials were planned; `{}` goes back to that",
                       readPowerModes().titleOf(*plan.madeInMode), switchCommand(*plan.madeInMode));
}

} // namespace jetdyno
