#include "core/measure/self_test.h"

#include "core/image/random_image.h"

namespace jetdyno {
namespace {

std::vector<Parameters> parameterChoices(const Workload& workload)
{
    std::vector<Parameters> choices{{}};
    std::vector<Parameter> all = workload.parameters;
    all.insert(all.end(), workload.tunables.begin(), workload.tunables.end());
    for (const Parameter& parameter : all) {
        for (std::size_t index = 1; index < parameter.choices.size(); ++index)
            choices.push_back({{parameter.name, parameter.choices[index]}});
    }
    return choices;
}

bool isAccepted(const SelfTestCase& test)
{
    try {
        return test.workload->plan(test.format, test.count, test.parameters) != nullptr;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

std::vector<SelfTestCase> selfTestCases(const Catalogue& catalogue)
{
    std::vector<SelfTestCase> cases;
    for (const Workload& workload : catalogue) {
        for (const Parameters& parameters : parameterChoices(workload)) {
            for (const PixelType pixel : allPixelTypes()) {
                for (const Dim2 size : {Dim2{1, 1}, Dim2{33, 5}, Dim2{541, 67}}) {
                    const SelfTestCase test{&workload, parameters, {size.x, size.y, pixel}, workload.sceneFrames};
                    // Each kernel takes its time to compile, and three channels are the hardest on a tunable.
                    const bool isWorthIt =
                        workload.tuningIn(parameters).empty() || pixel.channels == 3 || pixel.bytes() == 1;
                    if (isWorthIt && isAccepted(test))
                        cases.push_back(test);
                }
            }
        }
    }
    return cases;
}

std::vector<Trial> runSelfTestCase(const SelfTestCase& test, Runner& runner, const Catalogue& catalogue)
{
    Selection selection;
    selection.workload = test.workload->name;
    selection.parameters = test.parameters;
    selection.variants = test.workload->variants;
    selection.allMemoryModes = true;

    RunRequest request{randomImages(test.format, test.count, 1), expand(selection, catalogue, runner.machine()), {}};
    request.sampling.samples = 1;
    request.sampling.warmUp = false;
    request.sampling.sensors = SensorUse::Off;
    RunObserver unobserved;
    return runner.run(request, unobserved);
}

} // namespace jetdyno
