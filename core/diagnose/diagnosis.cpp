#include "core/diagnose/diagnosis.h"

#include "core/diagnose/endings.h"
#include "core/diagnose/explanation.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// What is left of 30 s is for the frame that is running then, and for loading and printing.
constexpr double diagnosisMs = 26'000;
constexpr double coldStartsMs = 14'000;
/// Four bursts, which is the fewest that give a useful interval.
constexpr double experimentMs = 700;

Sampling briefly(Sampling sampling)
{
    sampling.timeLimitMs = experimentMs;
    sampling.energy = sampling.sanitize = false;
    sampling.durationMs = sampling.fps && !sampling.samples ? std::optional(2 * experimentMs) : std::nullopt;
    return sampling;
}

bool isOfOneKernel(const Change& left, const Change& right)
{
    return left.rewrites == right.rewrites && left.config.parameters == right.config.parameters;
}

/// `change`, with whatever `fixed` has altered of `present` as well.
Change combine(Change change, const Config& present, const Change& fixed)
{
    const auto adopt = [&](auto... fields) {
        if (!(std::tie(present.*fields...) == std::tie(fixed.config.*fields...)))
            ((change.config.*fields = fixed.config.*fields), ...);
    };
    if (change.config.variant != graphVariant)
        adopt(&Config::variant, &Config::tuning, &Config::tuningDefaults);
    adopt(&Config::parameters);
    adopt(&Config::block);
    adopt(&Config::grid);
    adopt(&Config::memory, &Config::streams, &Config::hints);
    adopt(&Config::allocatePerFrame);
    adopt(&Config::threads, &Config::cores);
    change.rewrites.insert(change.rewrites.end(), fixed.rewrites.begin(), fixed.rewrites.end());
    return change;
}

/// So that running out of time costs the least: hunches last, and before that each suspect's first change before any
/// second, the costliest suspect's first.
std::vector<std::pair<const Advice*, const Change*>> inOrderOfTrying(const std::vector<Advice>& suspects)
{
    std::vector<std::pair<const Advice*, const Change*>> order;
    for (const Advice& advice : suspects) {
        for (const Change& change : advice.changes)
            order.emplace_back(&advice, &change);
    }
    const auto rankOf = [](const auto& entry) {
        return std::tuple(entry.first->isHunch, entry.second - entry.first->changes.data(), -entry.first->lostMs);
    };
    std::stable_sort(order.begin(), order.end(), [&](const auto& a, const auto& b) { return rankOf(a) < rankOf(b); });
    return order;
}

class Diagnosis {
public:
    Diagnosis(const DiagnosisTask& task, Figure figure, Lab& lab)
        : m_task(task), m_figure(figure), m_lab(lab), m_sampling(briefly(task.sampling))
    {
    }

    void run()
    {
        m_lab.setDeadline(diagnosisMs);
        m_lab.race(m_task.inputs, {{ExperimentMark::present, {m_task.present}}}, m_sampling);
        if (m_lab.trials().empty())
            return;
        m_machine = m_lab.machine();
        const Trial& present = m_lab.trials().front();
        const std::vector<Advice> suspects = suspectsIn(present);
        const auto isSuspected = [&](const char* id) {
            return std::any_of(suspects.begin(), suspects.end(), [&](const Advice& advice) { return advice.id == id; });
        };
        // Host to host would not show what that cause loses.
        if (m_figure == Figure::Total && isSuspected(cause::slowCpuRead))
            m_lab.setFigure(m_figure = Figure::Frame);
        const bool startsCold = present.hasTimes() && (m_task.sampling.coldStart || isSuspected(cause::jit));
        m_reservedMs = startsCold ? coldStartsMs : 0;

        test(present, suspects, 0.55);
        if (const Trial* mended = measureFixesTogether())
            test(*mended, suspectsIn(*mended), 0.8);
        if (startsCold)
            m_lab.raceIfPossible(m_task.inputs, {{ExperimentMark::present, {m_task.present, {}, true}}}, m_sampling);
    }

private:
    std::vector<Advice> suspectsIn(const Trial& trial) const
    {
        return suspectsOf({trial, m_machine, m_lab.catalogue()});
    }

    /// A trial takes at least three turns of three frames, each of which is run twice and more.
    std::size_t affordableTrials(const Trial& like, double shareOfTime) const
    {
        const double eachMs =
            std::max(1.2 * m_sampling.durationMs.value_or(experimentMs), 25 * like.summary[Figure::Frame].median);
        return static_cast<std::size_t>(std::max(shareOfTime * (m_lab.remainingMs() - m_reservedMs) / eachMs, 0.0));
    }

    bool wasMeasured(const Change& change) const
    {
        return std::any_of(m_lab.trials().begin(), m_lab.trials().end(),
                           [&](const Trial& trial) { return changeOf(trial) == change; });
    }

    void test(const Trial& base, const std::vector<Advice>& suspects, double shareOfTime)
    {
        const bool isFirstRound = &base == &m_lab.trials().front();
        const Change origin = changeOf(base);
        std::vector<Experiment> experiments{
            {isFirstRound ? ExperimentMark::present : ExperimentMark::combined, origin}};
        if (m_task.cpu) {
            Change rival{*m_task.cpu};
            rival.config.parameters = origin.config.parameters;
            if (!wasMeasured(rival))
                experiments.push_back({ExperimentMark::onCpu, rival});
        }
        const std::size_t most = std::max<std::size_t>(affordableTrials(base, shareOfTime), isFirstRound ? 3 : 0);
        for (const auto& [advice, fix] : inOrderOfTrying(suspects)) {
            const Change change = combine(origin, base.config, *fix);
            const auto isSame = [&](const Experiment& each) { return each.change == change; };
            const bool matters =
                m_figure != Figure::Kernel || advice->figure == Figure::Kernel || advice->id == cause::launchBound;
            if (experiments.size() < most && matters && fix->config.power == origin.config.power && !fix->startsCold &&
                !wasMeasured(change) && std::none_of(experiments.begin(), experiments.end(), isSame))
                experiments.push_back({isFirstRound ? advice->id : ExperimentMark::combined, change});
        }
        // Measuring the base again is worth it only to take turns with something.
        if (std::none_of(experiments.begin() + 1, experiments.end(),
                         [&](const Experiment& each) { return isOfOneKernel(each.change, origin); }))
            experiments.erase(experiments.begin());
        m_lab.raceIfPossible(m_task.inputs, experiments, m_sampling);
    }

    /// Null if no fix has gained, or if they fail together.
    const Trial* measureFixesTogether()
    {
        const TrialList trials = listOf(m_lab.trials());
        Change together{m_task.present};
        for (const Advice& advice : explain(trials, trials, m_machine, m_lab.catalogue()).findings) {
            if (advice.isProven() && advice.tried != nullptr)
                together = combine(together, m_task.present, changeOf(*advice.tried));
        }
        Config& config = together.config;
        if (config.memory == MemoryMode::Streamed &&
            !workloadOf(m_task.present, m_lab.catalogue()).whyNotStreamed(config.parameters).empty()) {
            config.memory = MemoryMode::Pinned;
            config.streams = 0;
        }
        if (together == Change{m_task.present})
            return nullptr;
        if (!wasMeasured(together))
            m_lab.raceIfPossible(m_task.inputs, {{ExperimentMark::combined, together}}, m_sampling);
        const auto found = std::find_if(m_lab.trials().begin(), m_lab.trials().end(),
                                        [&](const Trial& trial) { return changeOf(trial) == together; });
        return found != m_lab.trials().end() && found->hasTimes() ? &*found : nullptr;
    }

    const DiagnosisTask& m_task;
    Figure m_figure;
    Lab& m_lab;
    Sampling m_sampling;
    Machine m_machine;
    double m_reservedMs = 0;
};

} // namespace

DiagnosisTask diagnosisOf(ImageSet inputs, const std::vector<Config>& configs, const Sampling& sampling)
{
    const auto gpu = std::find_if(configs.begin(), configs.end(),
                                  [](const Config& config) { return config.processor == Processor::Gpu; });
    DiagnosisTask task{std::move(inputs), gpu != configs.end() ? *gpu : configs.at(0), {}, sampling};
    // The CPU is a fair opponent, whatever mistakes are being looked for on the GPU.
    if (gpu != configs.end() && gpu != configs.begin()) {
        Config& cpu = task.cpu.emplace(configs.front());
        cpu.variant = tunedVariant;
        cpu.allocatePerFrame = false;
    }
    return task;
}

void diagnose(const DiagnosisTask& task, Figure figure, Lab& lab)
{
    Diagnosis(task, figure, lab).run();
}

void tryFix(const DiagnosisTask& task, const std::string& id, const std::vector<Change>& changes, Lab& lab)
{
    std::vector<Experiment> experiments{{ExperimentMark::present, {task.present}}};
    for (const Change& change : changes)
        experiments.push_back({id, change});
    lab.race(task.inputs, experiments, briefly(task.sampling));
}

void tryFix(const DiagnosisTask& task, const std::string& id, Lab& lab)
{
    lab.race(task.inputs, {{ExperimentMark::present, {task.present}}}, briefly(task.sampling));
    if (lab.trials().empty())
        return;
    const Machine machine = lab.machine();
    std::vector<std::string> others;
    for (const Advice& advice : suspectsOf({lab.trials().front(), machine, lab.catalogue()})) {
        if (advice.id == lowerCase(id) && !advice.changes.empty())
            return tryFix(task, advice.id, advice.changes, lab);
        if (!advice.changes.empty())
            others.push_back(advice.id);
    }
    throw InputError(fmt::format("there is no fix for '{}' to try on {}; there is {}", id, describe(task.present),
                                 others.empty() ? "none at all" : "one for " + join(others, ", ")));
}

} // namespace jetdyno
