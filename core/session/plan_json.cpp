#include "core/session/json.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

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
            {"power", selection.power},
            {"source", selection.own.isSet() ? Json(selection.own) : Json()}};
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
    if (json.value("source", Json()).is_object())
        json.at("source").get_to(selection.own);
    return selection;
}

Json sweepToJson(const Sweep& sweep)
{
    return {{"axes", sweep.axes},
            {"objective", nameOf(sweep.objective)},
            {"evaluations", orNull(sweep.budget.evaluations)},
            {"duration_ms", orNull(sweep.budget.durationMs)},
            {"unlimited", sweep.budget.isUnlimited},
            {"seed", sweep.seed},
            {"shard", toText(sweep.shard)}};
}

Sweep sweepFromJson(const Json& json)
{
    Sweep sweep;
    json.at("axes").get_to(sweep.axes);
    sweep.objective = parseName<Objective>(json.at("objective").get<std::string>());
    readOptional(json, "evaluations", sweep.budget.evaluations);
    readOptional(json, "duration_ms", sweep.budget.durationMs);
    json.at("unlimited").get_to(sweep.budget.isUnlimited);
    json.at("seed").get_to(sweep.seed);
    sweep.shard = parseShard(json.at("shard").get<std::string>());
    return sweep;
}

} // namespace

void to_json(Json& json, const Plan& plan)
{
    json = {{"id", plan.id},
            {"inputs", plan.images},
            {"selection", selectionToJson(plan.selection)},
            {"sampling", plan.sampling},
            {"made_in_mode", orNull(plan.madeInMode)}};
    if (!plan.host.empty())
        json["host"] = plan.host;
    if (plan.sweep)
        json.update({{"sweep", sweepToJson(*plan.sweep)},
                     {"awaited_modes", plan.awaitedModes},
                     {"conditions", plan.conditions}});
}

void from_json(const Json& json, Plan& plan)
{
    json.at("id").get_to(plan.id);
    plan.host = json.value("host", "");
    json.at("inputs").get_to(plan.images);
    plan.selection = selectionFromJson(json.at("selection"));
    json.at("sampling").get_to(plan.sampling);
    readOptional(json, "made_in_mode", plan.madeInMode);
    if (json.contains("sweep")) {
        plan.sweep = sweepFromJson(json.at("sweep"));
        json.at("awaited_modes").get_to(plan.awaitedModes);
        json.at("conditions").get_to(plan.conditions);
    }
}

} // namespace jetdyno
