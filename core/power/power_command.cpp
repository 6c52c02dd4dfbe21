#include "core/power/power_command.h"

#include "core/board/board_sensors.h"
#include "core/power/power_record.h"

namespace jetdyno {
namespace {

SensorReport readSensors(bool asRoot, Prompt prompt)
{
    SensorReport report =
        asRoot && !findTegraGpu().empty() ? HelperClient(prompt, neverGiveUp).readSensors() : BoardSensors().read();
    // A count of events needs two readings.
    report.values.erase({Quantity::OverCurrentEvents});
    return report;
}

void setProfile(const PowerProfile& profile, Prompt prompt)
{
    if (profile.asksNothing())
        throw InputError("say what to set: a mode's id or name, --lock-clocks, --no-lock-clocks or --fan");
    requireReachable(profile, readPowerModes(), readPowerState());
    HelperClient helper(prompt, neverGiveUp);
    // Until it is kept, a failure or a kill undoes it.
    helper.ask(HelperVerb::Borrow, profile);
    helper.ask(HelperVerb::Keep);
}

} // namespace

PowerReport carryOut(const PowerCommand& command, Prompt prompt)
{
    PowerReport report;
    if (command.verb == PowerVerb::Set)
        setProfile(command.profile, prompt);
    if (command.verb == PowerVerb::Show)
        report.sensors = readSensors(command.rootSensors, prompt);
    // A run that died is undone first and alone, since the user may well want what they had set before it.
    if (command.verb == PowerVerb::Restore && hasPowerRecord())
        HelperClient(prompt, neverGiveUp)
            .ask(readPowerRecord().borrowed ? HelperVerb::GiveBackLeftover : HelperVerb::UndoEverything);
    else if (command.verb == PowerVerb::Restore)
        report.warning = "jetdyno has changed nothing on this machine that is still in force";
    report.board = {readPowerModes(), readPowerState(), describeLeftover()};
    report.onlineCores = readOnlineCores();
    if (const auto lasting = command.verb == PowerVerb::List ? std::nullopt : readPowerRecord().lasting)
        report.beforeSet = lasting->profile;
    return report;
}

} // namespace jetdyno
