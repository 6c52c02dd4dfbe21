#include "core/diagnose/suspects.h"

#include "core/support/lists.h"
#include "core/workload/selection.h"

namespace jetdyno {
namespace {

Advice adviceOnFailure(const Subject& subject, const Finding& failure)
{
    Advice advice{failure.id, asSentence(failure.message), "", ""};
    const auto explain = [&](const char* message, const char* fix) {
        advice.evidence = std::exchange(advice.message, message);
        advice.fix = fix;
    };
    Config changed = subject.config;
    changed.grid.reset();
    const Dim2 usualBlock = subject.workload != nullptr ? subject.workload->defaultBlock : changed.block;
    if (failure.id == gridUndersized || failure.id == cause::gridOversized) {
        explain("The grid does not fit the work.", "Round the work over the block up, along each axis.");
    } else if (failure.id == cause::blockShape) {
        explain("The GPU cannot launch this block.", "Use a smaller block.");
        changed.block = usualBlock == changed.block ? Dim2{128, 1} : usualBlock;
    } else if (failure.id == unstableOutput) {
        explain("The output is not the same every time, so no time of it counts.",
                "Look for a missing __syncthreads(), two threads that write one place, or a block size that the code "
                "takes for granted.");
        changed.block = usualBlock;
    } else if (failure.id == wrongOutput) {
        explain("The output is wrong, so no time of it counts.",
                "Mend the kernel first; the difference preview shows where it goes wrong.");
    } else {
        changed = subject.config;
    }
    if (!(changed == subject.config))
        advice.changes = {{changed}};
    return advice;
}

} // namespace

Subject::Subject(const Trial& measured, const Machine& measuredOn, const Catalogue& catalogue)
    : trial(measured), config(measured.config), machine(measuredOn), coldStarts(measured.coldStarts)
{
    try {
        if (config.own.isSet() && !config.own.loaded)
            return;
        workload = &workloadOf(config, catalogue);
        const std::unique_ptr<Job> job = workload->plan(trial.inputs.format, trial.inputs.count, config.parameters);
        if (config.processor == Processor::Gpu)
            work = job->work(config.kernelChoice(), job->allRows());
    } catch (const InputError&) {
        // A later release may have recorded work that this one does not know. The rules then do without.
    }
}

double Subject::busMs() const
{
    const Ceilings& ceilings = trial.conditions.ceilings;
    const auto transferMs = [&](std::uint64_t bytes, double rate, Phase phase) {
        return bytes > 0 && rate > 0 ? static_cast<double>(bytes) / rate / 1e6 : time(phase);
    };
    return std::max(transferMs(trial.inputBytes, ceilings.upload, Phase::Upload),
                    transferMs(trial.outputBytes, ceilings.download, Phase::Download));
}

double Subject::leastKernelMs() const
{
    const Ceilings& ceilings = trial.conditions.ceilings;
    const double rate = isOnGpu() ? ceilings.deviceCopy : ceilings.hostCopy;
    if (rate <= 0)
        return 0;
    const double copyMs = static_cast<double>(trial.bytesMoved) / rate / 1e6;
    return std::max(copyMs, readsAcrossBus() ? busMs() : 0) + (isOnGpu() ? ceilings.emptyLaunchMs : 0);
}

double Subject::kernelSlackMs() const
{
    const double slack = time(Figure::Kernel) - leastKernelMs();
    return slack >= 0.25 * time(Figure::Kernel) && slack >= trial.conditions.ceilings.emptyLaunchMs ? slack : 0;
}

std::vector<Change> Subject::otherMemoryModes(bool withPageable) const
{
    std::vector<Change> changes;
    const bool canStream = workload != nullptr && workload->whyNotStreamed(config.parameters).empty();
    for (const MemoryMode mode : isOnGpu() ? everydayMemoryModes(*machine.gpu) : std::vector<MemoryMode>{}) {
        // A kernel reaches registered memory as it does zero-copy memory, so one of them stands for both.
        const bool isTwin =
            mode == MemoryMode::Registered && machine.gpu->unavailableModes.count(MemoryMode::ZeroCopy) == 0;
        if (mode == config.memory || isTwin || (mode == MemoryMode::Pageable && !withPageable) ||
            (mode == MemoryMode::Streamed && !canStream))
            continue;
        Config& other = changes.emplace_back(Change{config}).config;
        other.memory = mode;
        other.streams = mode == MemoryMode::Streamed ? Selection{}.streams : 0;
        other.hints = mode == MemoryMode::Unified;
    }
    // Where memory is shared, the modes that copy nothing are the likelier cure.
    if (!isOnCard())
        std::stable_partition(changes.begin(), changes.end(),
                              [](const Change& change) { return !copiesToDevice(change.config.memory); });
    return changes;
}

std::optional<Change> Subject::withVariant(const std::string& variant) const
{
    if (workload == nullptr || !isAmong(variant, workload->variants))
        return std::nullopt;
    Config other = config;
    other.variant = variant;
    // A grid that was counted for one kernel means something else to another.
    if (!hasTunables(config.variant))
        other.grid.reset();
    for (const Parameter& tunable : isOnGpu() ? workload->tunables : std::vector<Parameter>{}) {
        other.tuning.erase(tunable.name);
        other.tuningDefaults[tunable.name] = tunable.choices.front();
    }
    return variant == config.variant && other.tuning == config.tuning ? std::nullopt : std::optional(Change{other});
}

std::string Subject::foundInTrial(const std::string& id) const
{
    const auto found = std::find_if(trial.findings.begin(), trial.findings.end(),
                                    [&](const Finding& finding) { return finding.id == id; });
    return found != trial.findings.end() ? asSentence(found->message) : "";
}

std::vector<Advice> suspectsOf(const Subject& subject)
{
    std::vector<Advice> suspects;
    if (const std::optional<Finding>& failure = subject.trial.failure; failure && subject.trial.isFaulty())
        suspects.push_back(adviceOnFailure(subject, *failure));
    for (const auto rules : {boardSuspects, geometrySuspects, kernelSuspects, hostSuspects}) {
        for (Advice& advice : subject.trial.hasTimes() ? rules(subject) : std::vector<Advice>{})
            suspects.push_back(std::move(advice));
    }
    for (Advice& advice : suspects)
        advice.subject = &subject.trial;
    return suspects;
}

} // namespace jetdyno
