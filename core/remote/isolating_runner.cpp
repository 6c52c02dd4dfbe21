#include "core/remote/isolating_runner.h"

#include "core/measure/forwarding_observer.h"
#include "core/remote/cold_starts.h"
#include "core/remote/process_runner.h"

namespace jetdyno {
namespace {

/// A trial is not finished until the fresh processes have added to it.
class WithoutEnds : public ForwardingObserver {
public:
    using ForwardingObserver::ForwardingObserver;
    void trialFinished(const Trial& /*trial*/) override {}
};

} // namespace

IsolatingRunner::IsolatingRunner(OpenRunner openHere, std::optional<int> gpuIndex, const Catalogue& catalogue)
    : m_openHere(std::move(openHere)), m_gpuIndex(gpuIndex), m_catalogue(catalogue), m_open(m_openHere()),
      m_machine(m_open->machine())
{
}

Runner& IsolatingRunner::runnerFor(bool isOwn)
{
    if (m_open && m_isChild == isOwn)
        return *m_open;
    m_open.reset();
    m_open = isOwn ? std::make_unique<ProcessRunner>(isolatedRunnerCommand(m_gpuIndex), m_gpuIndex) : m_openHere();
    m_isChild = isOwn;
    m_open->readBoardThrough(m_privilegedSensors);
    return *m_open;
}

KernelResources IsolatingRunner::kernelResources(const Config& config, const InputRecord& inputs)
{
    return runnerFor(config.own.isSet()).kernelResources(config, inputs);
}

void IsolatingRunner::compileAhead(const std::vector<Config>& configs, const InputRecord& inputs)
{
    if (!configs.empty())
        runnerFor(configs.front().own.isSet()).compileAhead(configs, inputs);
}

void IsolatingRunner::reserve(const Config& config, const InputRecord& inputs)
{
    runnerFor(config.own.isSet()).reserve(config, inputs);
}

void IsolatingRunner::readBoardThrough(SensorSource source)
{
    m_privilegedSensors = std::move(source);
    if (m_open)
        m_open->readBoardThrough(m_privilegedSensors);
}

KernelBuild IsolatingRunner::buildFor(const Trial& trial, bool withLines)
{
    const Config& config = trial.config;
    KernelSource source = workloadOf(config, m_catalogue)
                              .plan(trial.inputs.format, trial.inputs.count, config.parameters)
                              ->kernel(config.kernelChoice());
    if (source.own && withLines)
        source.own->flags.emplace_back("-lineinfo");
    KernelBuild result = build(source);
    if (!result.problem.empty())
        throw std::runtime_error(result.problem);
    return result;
}

void IsolatingRunner::addFromFreshProcesses(Trial& trial, const RunRequest& request, RunObserver& observer)
{
    const RunRequest alone{request.inputs, {trial.config}, {}};
    const bool isOnGpu = trial.config.processor == Processor::Gpu;
    const std::string failure = trial.failure ? trial.failure->id : "";
    try {
        if (request.sampling.sanitize && trial.launch && failure != "timeout" && failure != "block-shape") {
            trial.findings.push_back(sanitize(alone, buildFor(trial, true), m_gpuIndex, observer));
            if (trial.findings.back().id == sanitizerError && !trial.failure) {
                trial.failure = trial.findings.back();
                trial.stopReason = StopReason::Failed;
            }
        }
    } catch (const std::runtime_error& error) {
        trial.findings.push_back(
            {"no-sanitizer", std::string("compute-sanitizer could not check it: ") + error.what()});
    }
    try {
        if (request.sampling.coldStart && trial.hasTimes()) {
            const std::optional<KernelBuild> code = isOnGpu ? std::optional(buildFor(trial, false)) : std::nullopt;
            // A context that is open elsewhere would make theirs quicker.
            m_open.reset();
            trial.coldStarts = measureColdStarts(alone, code, m_gpuIndex, observer);
        }
    } catch (const std::runtime_error& error) {
        trial.findings.push_back({"no-cold-start", std::string("its cold start was not measured: ") + error.what()});
    }
}

std::vector<Trial> IsolatingRunner::run(const RunRequest& request, RunObserver& observer)
{
    if (request.sampling.sanitize && !m_machine.hasSanitizer)
        throw InputError("compute-sanitizer is not installed on " + m_machine.hostName +
                         "; it comes with the CUDA toolkit from 11.0 on");
    Runner& runner = runnerFor(!request.configs.empty() && request.configs.front().own.isSet());
    if (!request.sampling.coldStart && !request.sampling.sanitize)
        return runner.run(request, observer);
    WithoutEnds withoutEnds(observer);
    std::vector<Trial> trials = runner.run(request, withoutEnds);
    for (Trial& trial : trials) {
        if (!observer.stopRequested())
            addFromFreshProcesses(trial, request, observer);
        observer.trialFinished(trial);
    }
    return trials;
}

} // namespace jetdyno
