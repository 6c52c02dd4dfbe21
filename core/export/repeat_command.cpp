#include "core/diagnose/experiment_runner.h"
#include "core/export/session_report.h"
#include "core/recording/recorded_launch.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

class CommandLine {
public:
    /// What the axes name is left to them.
    CommandLine(const std::string& verb, const Axes& axes) : m_words{"jetdyno-cli", verb}, m_axes(axes) {}

    void add(const std::string& word) { m_words.push_back(quotedForShell(word)); }
    void addFile(const std::string& path) { add(startsWith(path, "-") ? "./" + path : path); }
    void addIf(bool isWanted, const std::string& name, const std::string& value = {})
    {
        if (!isWanted || m_axes.count(name) > 0)
            return;
        // A value that starts with a dash would be taken for an option.
        add("--" + name + (startsWith(value, "-") ? "=" + value : ""));
        if (!value.empty() && value.front() != '-')
            add(value);
    }
    void addText(const std::string& name, const std::string& value) { addIf(!value.empty(), name, value); }
    void addSetting(const std::string& name, const std::string& value)
    {
        addIf(m_axes.count(axis::parameterPrefix + lowerCase(name)) == 0, "set", name + "=" + value);
    }
    void addAxes()
    {
        for (const auto& [name, values] : std::exchange(m_axes, {})) {
            if (startsWith(name, axis::parameterPrefix))
                addSetting(name.substr(std::string_view(axis::parameterPrefix).size()), values);
            else
                addText(name, values);
        }
    }
    void endWith(std::vector<std::string> words) { m_lastWords = std::move(words); }
    std::string text() const
    {
        std::vector<std::string> words = m_words;
        std::transform(m_lastWords.begin(), m_lastWords.end(), std::back_inserter(words), quotedForShell);
        return join(words, " ");
    }

private:
    std::vector<std::string> m_words;
    std::vector<std::string> m_lastWords;
    Axes m_axes;
};

void addWork(CommandLine& line, RunSettings settings, const Trial& trial, const ImageSource& images, Disclosure shown)
{
    const Config& config = trial.config;
    if (!config.isReplayed())
        line.addFile(config.source.path.empty() ? config.workload : config.source.path);
    line.endWith(config.isReplayed() && config.source.needsLoading() ? wordsThatName({}, {false, false, false, false})
                                                                     : originOf(config.source).lastWords(shown));
    for (const std::string& path : images.paths)
        line.addFile(path);
    line.addText("synthetic",
                 images.scene && config.parameters.count(lengthParameter) == 0 ? toText(*images.scene) : "");
    line.addText("raw", images.raw ? toText(*images.raw) : "");
    line.addIf(images.crop == Crop{}, "crop");
    line.addText("crop-to", images.crop && images.crop->width > 0
                                ? fmt::format("{}x{}", images.crop->width, images.crop->height)
                                : "");
    line.addText("truth", images.truth.path);
    line.addIf(images.truth.scale != 1, "truth-scale", fmt::format("{}", images.truth.scale));
    line.addText("truth-mask", images.truth.maskPath);
    // The function of a file is a parameter with a flag of its own, and the version of a file is no variant to choose.
    Selection& selection = settings.selection;
    selection.parameters.erase("kernel");
    removeWhere(selection.variants, [&](const std::string& variant) {
        return variant == config.source.variantName() || variant == replayedVariant;
    });
    for (const auto& [name, value] : std::exchange(selection.parameters, {}))
        line.addSetting(name, value);
    line.addText("kernel", config.parameters.count("kernel") > 0 ? config.parameters.at("kernel") : "");
    for (const auto& [name, value] : originOf(config.source).flags(shown))
        line.addText(name, value);
    for (const auto& [name, value] : flagsFor(settings))
        line.addIf(true, name, value);
}

std::string repeatTuning(const Plan& plan, const Sweep& sweep, const Trial& trial, Disclosure shown)
{
    CommandLine line("tune", sweep.axes);
    addWork(line, {plan.selection, plan.sampling}, trial, plan.images, shown);
    line.addAxes();
    const Budget& budget = sweep.budget;
    line.addText("objective", nameOf(sweep.objective));
    line.addText("budget", budget.isUnlimited   ? "all"
                           : budget.evaluations ? std::to_string(*budget.evaluations)
                           : budget.durationMs  ? fmt::format("{}s", *budget.durationMs / 1000)
                                                : "");
    line.addText("seed", std::to_string(sweep.seed));
    line.addIf(sweep.shard.count > 1, "shard", toText(sweep.shard));

    return line.text();
}

std::string repeatCase(const GuidedCase& guided, const Trial& first, const Machine& machine)
{
    CommandLine line("case", {});
    line.add(guided.name);
    const std::vector<CaseRun> runs = machine.gpu ? guided.plan(machine) : std::vector<CaseRun>{};
    if (runs.empty())
        return line.text();
    const CaseRun& run = runs.front();
    if (const std::optional<SceneSpec>& used = first.inputs.source.scene; used && !run.scene.empty()) {
        const SceneSpec usual = parseScene(run.scene);
        line.addIf(used->width != usual.width || used->height != usual.height, "synthetic",
                   fmt::format("{}x{}", used->width, used->height));
    }
    line.addIf(first.sampling.samples && first.sampling.samples != run.sampling.samples, "samples",
               std::to_string(first.sampling.samples.value_or(0)));
    return line.text();
}

} // namespace

std::string repeatCommand(const TrialList& trials, const Machine& machine, const Plan* plan, Disclosure shown)
{
    const Trial& last = *trials.back();
    if (const GuidedCase* guided = caseOf(last))
        return repeatCase(*guided, *trials.front(), machine);
    if (plan != nullptr && plan->sweep)
        return repeatTuning(*plan, *plan->sweep, last, shown);

    const Trial& subject = last.experiment ? *trials.front() : last;
    std::vector<Config> configs;
    Selection selection;
    for (const Trial* trial : trials) {
        if (last.experiment ? trial == &subject : trial->ranWith(last))
            configs.push_back(trial->config);
        addOnce(selection.processors, trial->config.processor);
    }
    selection.adopt(configs);
    const auto opponent =
        findWhere(trials, [](const Trial* trial) { return trial->config.processor == Processor::Cpu; });
    if (last.experiment && subject.config.processor == Processor::Gpu && opponent != trials.end()) {
        selection.cores = coresText((*opponent)->config);
        if (const int threads = (*opponent)->config.threads; threads != machine.cores)
            selection.threads = threads;
    }

    CommandLine line(last.experiment ? "diagnose" : "run", {});
    Sampling sampling = samplingToRepeat(subject);
    sampling.coldStart = last.sampling.coldStart;
    addWork(line, {selection, sampling}, subject, subject.inputs.source, shown);
    if (const std::optional<ExperimentMark>& mark = last.experiment) {
        line.addIf(mark->metric != Metric::Total, "objective", nameOf(objectiveOf(mark->metric)));
        line.addIf(mark->kind == tryKind && mark->step != ExperimentMark::present, "try", mark->step);
    }
    return line.text();
}

} // namespace jetdyno
