#include "core/session/json.h"

namespace jetdyno {
namespace {

template <class Enum>
Json namesOf(const std::vector<Enum>& values)
{
    Json names = Json::array();
    for (const Enum value : values)
        names.push_back(nameOf(value));
    return names;
}

template <class Enum>
void readNames(const Json& names, std::vector<Enum>& values)
{
    for (const Json& name : names)
        values.push_back(parseName<Enum>(name.get<std::string>()));
}

Json selectionToJson(const Selection& selection)
{
    return {{"workload", selection.workload},
            {"parameters", selection.parameters},
            {"processors", namesOf(selection.processors)},
            {"variants", selection.variants},
            {"allocate_per_frame", selection.allocatePerFrame},
            {"threads", orNull(selection.threads)},
            {"cores", selection.cores},
            {"block", selection.block ? Json(toText(*selection.block)) : Json()},
            {"grid", gridText(selection.grid)},
            {"memory", namesOf(selection.memoryModes)},
            {"all_memory", selection.allMemoryModes},
            {"streams", selection.streams},
            {"hints", selection.hints},
            {"power", selection.power}};
}

Selection selectionFromJson(const Json& json)
{
    Selection selection;
    json.at("workload").get_to(selection.workload);
    json.at("parameters").get_to(selection.parameters);
    readNames(json.at("processors"), selection.processors);
    json.at("variants").get_to(selection.variants);
    json.at("allocate_per_frame").get_to(selection.allocatePerFrame);
    readOptional(json, "threads", selection.threads);
    json.at("cores").get_to(selection.cores);
    if (!json.at("block").is_null())
        selection.block = parseDim2(json.at("block").get<std::string>(), "block");
    selection.grid = parseGrid(json.at("grid").get<std::string>());
    readNames(json.at("memory"), selection.memoryModes);
    json.at("all_memory").get_to(selection.allMemoryModes);
    json.at("streams").get_to(selection.streams);
    json.at("hints").get_to(selection.hints);
    json.at("power").get_to(selection.power);
    return selection;
}

} // namespace

void to_json(Json& json, const Plan& plan)
{
    json = {{"id", plan.id},
            {"inputs", plan.images},
            {"selection", selectionToJson(plan.selection)},
            {"sampling", plan.sampling},
            {"made_in_mode", orNull(plan.madeInMode)}};
}

void from_json(const Json& json, Plan& plan)
{
    json.at("id").get_to(plan.id);
    json.at("inputs").get_to(plan.images);
    plan.selection = selectionFromJson(json.at("selection"));
    json.at("sampling").get_to(plan.sampling);
    readOptional(json, "made_in_mode", plan.madeInMode);
}

} // namespace jetdyno
