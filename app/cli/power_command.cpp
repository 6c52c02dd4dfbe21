#include "app/cli/commands.h"

#include "app/cli/output.h"
#include "core/board/board_sensors.h"
#include "core/power/helper_client.h"
#include "core/power/power_record.h"
#include "core/report/board_text.h"
#include "core/report/power_text.h"
#include "core/session/json.h"
#include "core/session/session_folder.h"

#include <fmt/core.h>

namespace jetdyno::cli {
namespace {

int listPowerModes(bool asJson)
{
    const PowerModes listed = readPowerModes();
    for (const std::string& warning : listed.warnings)
        printWarning(warning);
    const PowerState state = readPowerState();

    Json profiles = Json::array();
    std::vector<std::vector<std::string>> rows{{"Id", "Name", "Cores", "CPU", "GPU", "Memory", ""}};
    for (const PowerMode& mode : listed.modes) {
        const bool needsReboot = listed.needsReboot(mode, state.modeId);
        profiles.push_back({{"id", mode.id},
                            {"name", mode.name},
                            {"default", mode.id == listed.defaultId},
                            {"current", mode.id == state.modeId},
                            {"needs_reboot", needsReboot},
                            {"cores", mode.coresOn},
                            {"cores_off", mode.coresOff},
                            {"cpu_max_hz", mode.cpuCaps},
                            {"gpu_max_hz", orNull(mode.gpuCap)},
                            {"emc_max_hz", orNull(mode.memoryCap)}});
        std::vector<std::string> notes;
        for (const auto& [applies, note] :
             {std::pair(mode.id == state.modeId, "current"), std::pair(mode.id == listed.defaultId, "default"),
              std::pair(needsReboot, "needs a reboot")}) {
            if (applies)
                notes.emplace_back(note);
        }
        rows.push_back({std::to_string(mode.id), mode.name, toText(mode.coresOn), describeCpuCaps(mode),
                        describeCap(mode.gpuCap), describeCap(mode.memoryCap), join(notes, ", ")});
    }
    if (asJson)
        printJson({{"profiles", profiles}});
    else if (listed.modes.empty())
        fmt::print("This machine has no power modes: {} is missing or lists none.\n", powerModesFile);
    else
        printTable(rows);
    return exitDone;
}

bool never()
{
    return false;
}

int showPowerState(const SensorReport& sensors, bool asJson)
{
    const PowerState state = readPowerState();
    const std::string leftover = describeLeftover();
    const std::optional<FoundState> lasting = readPowerRecord().lasting;
    const std::vector<PendingPlan> pending = findPendingPlans();
    if (asJson) {
        Json plans = Json::array();
        for (const auto& [session, plan] : pending)
            plans.push_back(
                {{"session", session.string()}, {"power", plan.selection.power}, {"ready", canRunNow(plan)}});
        printJson({{"power", state},
                   {"online_cores", readOnlineCores()},
                   {"telemetry", sensors},
                   {"leftover", leftover.empty() ? Json() : Json(leftover)},
                   {"before_set", lasting ? Json(lasting->profile) : Json()},
                   {"pending", plans}});
        return exitDone;
    }
    const std::string text = describe(state);
    fmt::print("{}\nOnline cores: {}\n", text.empty() ? "This machine reports no power mode." : text,
               toText(readOnlineCores()));
    std::vector<std::vector<std::string>> rows;
    for (const auto& [sensor, value] : sensors.values)
        rows.push_back(
            {sensor.name.empty() ? titleOf(sensor.quantity) : sensor.name, formatQuantity(sensor.quantity, value)});
    printTable(rows);
    for (const std::string& line : describeUnread(sensors.missing))
        fmt::print("{}\n", line);
    if (lasting)
        fmt::print("`jetdyno-cli power restore` goes back to {}.\n", describe(lasting->profile));
    if (!leftover.empty())
        printWarning(leftover + "; `jetdyno-cli power restore` gives it back");
    for (const auto& [session, plan] : pending) {
        fmt::print("Pending in '{}': {}{}\n", session.string(), describe(plan),
                   canRunNow(plan) ? "; `jetdyno-cli resume` continues" : "");
    }
    return exitDone;
}

SensorReport readSensors(bool asRoot)
{
    SensorReport report =
        asRoot && !findTegraGpu().empty() ? HelperClient(Prompt::Terminal, never).readSensors() : BoardSensors().read();
    // A count of events needs two readings.
    report.values.erase({Quantity::OverCurrentEvents});
    return report;
}

void setProfile(const PowerProfile& profile)
{
    if (profile.asksNothing())
        throw InputError("say what to set: a mode's id or name, --lock-clocks, --no-lock-clocks or --fan");
    requireReachable(profile, readPowerModes(), readPowerState());
    HelperClient helper(Prompt::Terminal, never);
    // Until it is kept, a failure or a kill undoes it.
    helper.ask(HelperVerb::Borrow, profile);
    helper.ask(HelperVerb::Keep);
}

void restore()
{
    // A run that died is undone first and alone, since the user may well want what they had set before it.
    if (hasPowerRecord())
        HelperClient(Prompt::Terminal, never)
            .ask(readPowerRecord().borrowed ? HelperVerb::GiveBackLeftover : HelperVerb::UndoEverything);
    else
        printWarning("jetdyno has changed nothing on this machine that is still in force");
}

} // namespace

int power(const std::string& verb, const PowerProfile& profile, bool rootSensors, bool asJson)
{
    const std::vector<std::string> verbs{"list", "show", "set", "restore"};
    const std::string& chosen = verbs[findChoice(verb, verbs, "power command")];
    if (chosen != "set" && !profile.asksNothing())
        throw InputError(fmt::format("power {} takes no profile; power set does", chosen));
    if (chosen == "list")
        return listPowerModes(asJson);
    if (chosen == "set")
        setProfile(profile);
    if (chosen == "restore")
        restore();
    return showPowerState(chosen == "show" ? readSensors(rootSensors) : SensorReport{}, asJson);
}

} // namespace jetdyno::cli
