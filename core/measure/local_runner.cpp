#include "core/measure/local_runner.h"

#include "core/board/host_memory.h"
#include "core/measure/contestant.h"
#include "core/own/user_referee.h"
#include "core/support/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace jetdyno {
namespace {

void requireRunnableTogether(const std::vector<Config>& configs)
{
    if (configs.empty())
        throw InputError("there is nothing to run");
    for (const Config& config : configs) {
        if (describeWorkload(config) != describeWorkload(configs.front()) ||
            config.own.revision != configs.front().own.revision)
            throw InputError("rivals in one run must share their workload and its parameters");
        if (const PowerState state = config.power.asksNothing() ? PowerState{} : readPowerState();
            !config.power.isMetBy(state))
            throw InputError(
                fmt::format("the board should be in {}, but is in {}", describe(config.power), describe(state)));
    }
}

double meanProgress(const std::vector<Contestant>& contestants)
{
    double sum = 0;
    for (const Contestant& contestant : contestants)
        sum += contestant.progress();
    return sum / static_cast<double>(contestants.size());
}

} // namespace

LocalRunner::LocalRunner(const Catalogue& catalogue, Machine host, std::unique_ptr<Backend> cpu,
                         std::unique_ptr<Backend> gpu, Builder builder)
    : m_catalogue(catalogue), m_machine(std::move(host)), m_cpu(std::move(cpu)), m_gpu(std::move(gpu)),
      m_builder(std::move(builder))
{
    m_cpu->describe(m_machine);
    if (m_gpu)
        m_gpu->describe(m_machine);
}

const Ceilings& LocalRunner::ceilings()
{
    for (Backend* backend : {m_cpu.get(), m_gpu.get()}) {
        if (backend != nullptr)
            measureCeilingsOnce(*backend);
    }
    return m_ceilings;
}

void LocalRunner::measureCeilingsOnce(Backend& backend)
{
    if (m_haveCeilings.count(&backend) > 0)
        return;
    releaseBuffersExcept(nullptr);
    backend.measureCeilings(m_ceilings);
    m_haveCeilings.insert(&backend);
}

KernelResources LocalRunner::kernelResources(const Config& config, const InputRecord& inputs)
{
    return backendFor(config).compile(*plan(config, inputs), config).resources;
}

void LocalRunner::compileAhead(const std::vector<Config>& configs, const InputRecord& inputs)
{
    if (m_gpu && !configs.empty())
        m_gpu->compileAhead(*plan(configs.front(), inputs), configs);
}

std::unique_ptr<Job> LocalRunner::plan(const Config& config, const InputRecord& inputs) const
{
    return workloadOf(config, m_catalogue).plan(inputs.format, inputs.count, config.parameters);
}

Backend& LocalRunner::backendFor(const Config& config) const
{
    if (config.processor == Processor::Gpu)
        m_machine.requireGpu();
    return config.processor == Processor::Gpu ? *m_gpu : *m_cpu;
}

void LocalRunner::releaseBuffersExcept(const Backend* kept)
{
    for (Backend* backend : {m_cpu.get(), m_gpu.get()}) {
        if (backend != nullptr && backend != kept)
            backend->releaseBuffers();
    }
}

void LocalRunner::requireFreeMemory(const Job& job, const Config& config, double extraHostBytes) const
{
    const Backend& backend = backendFor(config);
    const MemoryNeed need = backend.memoryNeed(job, config);
    const std::string purpose = fmt::format("{} ({})", describeWorkload(config), describe(config));
    requireHostMemory(need.hostBytes + extraHostBytes, purpose);
    if (const auto free = backend.freeDeviceMemory(); free && need.deviceBytes > static_cast<double>(*free)) {
        throw InputError(fmt::format("{} needs {} of GPU memory, but only {} is free", purpose,
                                     formatBytes(need.deviceBytes), formatBytes(static_cast<double>(*free))));
    }
}

void LocalRunner::requireMemory(const Job& job, const std::vector<Config>& configs, double extraHostBytes)
{
    for (const Config& config : configs) {
        try {
            requireFreeMemory(job, config, extraHostBytes);
        } catch (const InputError&) {
            // The buffers of the last turn are worth keeping, but not worth a refusal.
            releaseBuffersExcept(nullptr);
            requireFreeMemory(job, config, extraHostBytes);
        }
    }
}

void LocalRunner::reserve(const Config& config, const InputRecord& inputs)
{
    const std::unique_ptr<Job> job = plan(config, inputs);
    requireMemory(*job, {config}, 0);
    releaseBuffersExcept(&backendFor(config));
    // Ordinary memory gets its pages only when first written.
    std::memset(backendFor(config).open(*job, config)->inputs(), 0, job->layout().inputBytes());
}

std::shared_ptr<Referee> LocalRunner::refereeFor(const RunRequest& request, const Job& job, RunObserver& observer)
{
    const Config& first = request.configs.front();
    if (!first.own.isSet())
        return std::make_shared<ExactReferee>(request.inputs, m_references.get(request, job, observer),
                                              job.layout().list);
    if (!m_userReferee || !m_userJob.matches(request)) {
        m_userReferee.reset();
        // The inputs as converted and as packed, the guarded copy, and the outputs of three runs.
        const FrameLayout& layout = job.layout();
        requireMemory(job, request.configs,
                      4.0 * static_cast<double>(layout.inputBytes()) + 6.0 * static_cast<double>(layout.outputBytes()));
        m_userReferee = std::make_shared<UserReferee>(first.own.loaded, request.inputs, m_catalogue, backendFor(first));
        m_userJob = JobIdentity(request);
    }
    return m_userReferee;
}

SensorSource LocalRunner::allSensors()
{
    const bool isJetson = m_machine.gpu && m_machine.gpu->integrated;
    return [this, isJetson, gpu = m_gpu ? m_gpu->sensors() : SensorSource{}] {
        SensorReport board = m_privilegedSensors ? m_privilegedSensors() : SensorReport{};
        if (board.values.empty())
            board = m_boardSensors.read();
        SensorReport card = gpu ? gpu() : SensorReport{};
        // On a Jetson NVML knows little, and only fills gaps.
        (isJetson ? board : card).fillFrom(isJetson ? card : board);
        return isJetson ? board : card;
    };
}

Conditions LocalRunner::conditionsFor(const RunRequest& request, const SensorReport& sensors) const
{
    const Sampling& sampling = request.sampling;
    Conditions conditions;
    conditions.runStartedAt = uniqueTimestamp();
    conditions.quiet = sampling.quiet;
    conditions.flushL2 = sampling.flushL2 && !sampling.isUnbroken();
    conditions.ceilings = m_ceilings;
    conditions.power = readPowerState();
    conditions.sensorPeriodMs = sampling.sensors == SensorUse::Off ? 0 : sampling.sensorPeriodMs();
    conditions.unreadSensors = sensors.missing;
    return conditions;
}

std::vector<Trial> LocalRunner::run(const RunRequest& request, RunObserver& observer)
{
    request.sampling.validate();
    requireRunnableTogether(request.configs);
    Trial blank;
    blank.inputs = request.inputs.record();
    const std::unique_ptr<Job> job = plan(request.configs.front(), blank.inputs);
    const bool hasReference = m_references.keepOnlyFor(request);
    if (!hasReference && job->cpuScratchBytes() > 0) {
        releaseBuffersExcept(nullptr);
        requireHostMemory(static_cast<double>(job->cpuScratchBytes()),
                          "the reference of " + request.configs.front().workload);
    }
    requireMemory(*job, request.configs, hasReference ? 0 : static_cast<double>(job->layout().output.bytes()));

    for (const Config& config : request.configs) {
        if (m_haveCeilings.count(&backendFor(config)) == 0) {
            observer.progressed("Measuring this machine's ceilings", 0);
            observer.paused();
            measureCeilingsOnce(backendFor(config));
        }
    }
    blank.bytesMoved = job->bytesMoved();
    blank.inputBytes = job->layout().inputBytes() + job->layout().updatedBytes();
    blank.outputBytes = job->layout().list ? 0 : job->layout().outputBytes();
    blank.operations = job->operations();
    blank.stages = job->stages();
    const std::shared_ptr<Referee> referee = refereeFor(request, *job, observer);
    SensorSource source = request.sampling.sensors == SensorUse::Off ? SensorSource{} : allSensors();
    const Stopwatch clock;
    SensorSampler sensors(std::move(source), clock, request.sampling.sensorPeriodMs());
    blank.conditions = conditionsFor(request, sensors.firstReport());
    const Race race{request, *job, *referee, observer, clock, sensors};

    observer.progressed("Compiling", 0);
    std::vector<Contestant> contestants;
    for (const Config& config : request.configs) {
        blank.config = config;
        blank.rival = static_cast<int>(contestants.size());
        if (!request.marks.empty())
            blank.tune = request.marks.at(contestants.size());
        contestants.emplace_back(race, blank, backendFor(config)).prepare(m_machine);
    }

    for (bool anyRan = true; anyRan;) {
        anyRan = false;
        for (Contestant& contestant : contestants) {
            if (contestant.isFinished() || observer.stopRequested())
                continue;
            observer.progressed("Measuring " + describe(contestant.trial().config), meanProgress(contestants));
            releaseBuffersExcept(&contestant.backend());
            contestant.takeTurn();
            observer.paused();
            anyRan = true;
        }
    }

    std::vector<Trial> trials;
    for (Contestant& contestant : contestants) {
        if (!contestant.isFinished())
            contestant.stop();
        trials.push_back(std::move(contestant.trial()));
    }
    return trials;
}

} // namespace jetdyno
