#include "app/cli/commands.h"

#include "app/cli/output.h"
#include "core/board/power_state.h"
#include "core/session/json.h"

#include <fmt/core.h>

namespace jetdyno::cli {
namespace {

std::string describeCap(std::optional<std::int64_t> hertz)
{
    return hertz ? fmt::format("{:.0f} MHz", static_cast<double>(*hertz) / 1e6) : "no cap";
}

std::string describeCpuCaps(const PowerMode& mode)
{
    std::set<std::int64_t> caps;
    std::vector<std::string> named;
    for (const auto& [cluster, cap] : mode.cpuCaps) {
        caps.insert(cap);
        named.push_back(cluster + " " + describeCap(cap));
    }
    return caps.size() > 1 ? join(named, ", ")
                           : describeCap(caps.empty() ? std::nullopt : std::optional(*caps.begin()));
}

} // namespace

int listPowerModes(bool asJson)
{
    const PowerModes listed = readPowerModes();
    for (const std::string& warning : listed.warnings)
        printWarning(warning);
    const PowerState state = readPowerState();
    // A board whose mode was never set runs in the default one.
    const PowerMode* present = listed.find(state.modeId ? state.modeId : listed.defaultId);

    Json profiles = Json::array();
    std::vector<std::vector<std::string>> rows{{"Id", "Name", "Cores", "CPU", "GPU", "Memory", ""}};
    for (const PowerMode& mode : listed.modes) {
        const bool needsReboot = present != nullptr && mode.needsRebootFrom(*present);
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

int showPowerState(bool asJson)
{
    const PowerState state = readPowerState();
    const std::string text = describe(state);
    if (asJson)
        printJson({{"power", state}, {"online_cores", readOnlineCores()}});
    else
        fmt::print("{}\nOnline cores: {}\n", text.empty() ? "This machine reports no power mode." : text,
                   toText(readOnlineCores()));
    return exitDone;
}

} // namespace jetdyno::cli
