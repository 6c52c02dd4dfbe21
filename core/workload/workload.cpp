#include "core/workload/workload.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

template <class Named>
const Named& findNamed(const std::vector<Named>& list, std::string_view name, std::string_view kind)
{
    std::vector<std::string> names;
    names.reserve(list.size());
    for (const Named& entry : list)
        names.push_back(entry.name);
    return list[findChoice(name, names, kind)];
}

} // namespace

Parameters Workload::completeParameters(const Parameters& given) const
{
    Parameters complete;
    for (const Parameter& parameter : parameters)
        complete[parameter.name] = parameter.choices.front();
    for (const auto& [key, value] : given) {
        const Parameter& parameter = findNamed(parameters, key, name + " parameter");
        complete[parameter.name] = parameter.choices[findChoice(value, parameter.choices, name + " " + parameter.name)];
    }
    return complete;
}

SceneSpec Workload::completeScene(SceneSpec scene) const
{
    scene.frames = scene.frames.value_or(sceneFrames);
    scene.pixel = scene.pixel.value_or(scenePixel);
    return scene;
}

std::string Workload::describeInputs() const
{
    return maxInputs == 1 ? "one image" : fmt::format("{} to {} images", minInputs, maxInputs);
}

void Workload::requireInputCount(int count) const
{
    if (count < minInputs || count > maxInputs)
        throw InputError(fmt::format("{} takes {}, but got {}", name, describeInputs(), count));
}

std::unique_ptr<Job> Workload::plan(const ImageFormat& format, int count, const Parameters& given) const
{
    requireInputCount(count);
    return makeJob(format, count, completeParameters(given));
}

const Workload& findWorkload(const Catalogue& catalogue, std::string_view name)
{
    return findNamed(catalogue, name, "workload");
}

} // namespace jetdyno
