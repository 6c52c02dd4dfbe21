#include "tests/support/fixtures.h"

#include <dlfcn.h>

namespace jetdyno::test {
namespace {

template <class Function>
Function* standInFunction(const char* name)
{
    return reinterpret_cast<Function*>(::dlsym(::dlopen(STAND_IN_LIBRARY, RTLD_NOW), name));
}

} // namespace

Trial constructedTrial(Processor processor, double kernelMs, double totalMs, double frameMs)
{
    Trial trial;
    trial.config.workload = "mean";
    trial.config.processor = processor;
    trial.config.variant = "tuned";
    trial.inputs = {{{}, SceneSpec{1000, 1000, 5, gray8}}, {1000, 1000, gray8}, 5};
    trial.bytesMoved = 6'000'000;
    trial.conditions = {"2026-01-01T00:00:00.000Z", true, true, "test", "", {10, 100, 20, 20, 0.002}, {}, {}, 0, {}};
    if (processor == Processor::Cpu) {
        trial.config.threads = 4;
    } else {
        trial.config.block = {32, 8};
        trial.launch = {{245, 1}, {38, 0}, 0.75};
    }
    for (int index = -1; index < 30; ++index) {
        const double scale = index < 0 ? 3 : 1 + 0.003 * (index % 3 - 1);
        Sample sample{std::max(index, 0) / 10, index < 0,       index + 1.0, kernelMs * scale,
                      totalMs * scale,         frameMs * scale, {}};
        const double written = (frameMs - totalMs) * scale;
        sample.phases[Phase::Write] = PhaseSpan::between(0, written);
        sample.phases[Phase::Upload] = PhaseSpan::between(written, sample.frameMs - sample.kernelMs);
        sample.phases[Phase::Kernel] = PhaseSpan::between(sample.frameMs - sample.kernelMs, sample.frameMs);
        if (processor == Processor::Cpu)
            sample.phases[Phase::Upload] = {};
        trial.samples.push_back(sample);
    }
    trial.stopReason = StopReason::Converged;
    trial.outputCheck = Difference{};
    trial.summarise();
    return trial;
}

std::string inputErrorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

std::string testData(const std::string& relativePath)
{
    const std::string folder = environmentValue("JETDYNO_TEST_DATA");
    return folder.empty() ? "" : folder + "/" + relativePath;
}

StandIn::StandIn(const std::string& board)
    : m_driver("JETDYNO_CUDA_DRIVER", STAND_IN_LIBRARY), m_compiler("JETDYNO_NVRTC", STAND_IN_LIBRARY),
      m_sensors("JETDYNO_NVML", STAND_IN_LIBRARY), m_board("STAND_IN_BOARD", board),
      m_disabledModes("JETDYNO_DISABLE_MEMORY", ""), m_architecture("JETDYNO_GPU_ARCH", "")
{
}

int StandIn::calls(const char* function)
{
    return standInFunction<int(const char*)>("standInCalls")(function);
}

int StandIn::liveObjects()
{
    return standInFunction<int()>("standInLiveObjects")();
}

int StandIn::compilations()
{
    return standInFunction<int()>("standInCompilations")();
}

} // namespace jetdyno::test
