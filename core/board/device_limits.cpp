#include "core/board/device_limits.h"

#include "core/session/json.h"
#include "core/support/embedded_files.h"
#include "core/support/names.h"

namespace jetdyno {

const EmbeddedFiles& embeddedResources();

const std::vector<DevicePreset>& devicePresets()
{
    static const std::vector<DevicePreset> presets = [] {
        std::vector<DevicePreset> list;
        for (const Json& entry : Json::parse(embeddedResources().at("device-presets.json")))
            list.push_back({entry.at("id").get<std::string>(), entry.get<DeviceLimits>()});
        return list;
    }();
    return presets;
}

const DeviceLimits& findDevicePreset(std::string_view id)
{
    std::vector<std::string> ids;
    for (const DevicePreset& preset : devicePresets())
        ids.push_back(preset.id);
    return devicePresets()[findChoice(id, ids, "device")].limits;
}

} // namespace jetdyno
