#include "core/publish/repeat_command.h"

#include "core/cases/guided_case.h"
#include "core/diagnose/lab.h"
#include "core/own/user_kernel.h"
#include "core/support/lists.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <filesystem>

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
    std::string text() const { return join(m_words, " "); }

private:
    std::vector<std::string> m_words;
    Axes m_axes;
};

/// "-include/a/b.h" and "DATA=\"/a/b\"" keep what stands before the path and its last part.
void dropFolders(std::string& text)
{
    while (text.size() > 1 && text.back() == '/')
        text.pop_back();
    const std::size_t last = text.rfind('/');
    if (last == std::string::npos)
        return;
    const std::size_t first = text.find('/');
    const std::size_t lead = text.find_last_of("=\"'", first);
    const std::size_t start = lead != std::string::npos ? lead + 1 : text.front() == '-' ? first : 0;
    text.erase(start, last + 1 - start);
}

void addBinding(CommandLine& line, Binding binding, bool namesFolders)
{
    if (!namesFolders) {
        std::for_each(binding.includeFolders.begin(), binding.includeFolders.end(), dropFolders);
        std::for_each(binding.flags.begin(), binding.flags.end(), dropFolders);
        dropFolders(binding.reference);
        for (auto& [name, values] : binding.defines) {
            // Elsewhere a slash divides.
            for (std::string& value : values) {
                if (value.find_first_of("\"'/<") == 0 || contains(value, "\""))
                    dropFolders(value);
            }
        }
    }
    std::vector<std::string> arguments;
    for (const auto& [name, text] : binding.arguments)
        arguments.push_back(fmt::format("{}={}", name, text));
    line.addText("args", join(arguments, ","));
    line.addText("flags", binding.allFlags());
    line.addText("shared", binding.sharedBytes);
    line.addText("grid-formula", binding.grid);
    line.addText("own-block", binding.block ? toText(*binding.block) : "");
    line.addText("reference", binding.reference);
    line.addText("tolerance", binding.tolerance);
    line.addIf(binding.sizeMultiple != 1, "size-multiple", std::to_string(binding.sizeMultiple));
    line.addIf(binding.deadlineMs != Binding{}.deadlineMs, "deadline", fmt::format("{}", binding.deadlineMs / 1000));
}

void addWork(CommandLine& line, const Selection& selection, const Trial& trial, const ImageSource& images,
             bool namesFolders)
{
    const Config& config = trial.config;
    line.addFile(config.own.isSet() ? config.own.path : config.workload);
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
    for (const auto& [name, value] : selection.parameters) {
        if (!config.own.isSet() || name != "kernel")
            line.addSetting(name, value);
    }
    if (config.own.isSet())
        line.addText("kernel", config.parameters.count("kernel") > 0 ? config.parameters.at("kernel") : "");
    if (config.own.loaded)
        addBinding(line, config.own.loaded->binding(), namesFolders);
}

void addRivals(CommandLine& line, const Selection& selection)
{
    const std::vector<MemoryMode>& modes = selection.memoryModes;
    line.addText("on", join(namesOf(selection.processors), ","));
    line.addText("variant", selection.own.isSet() ? "" : join(selection.variants, ","));
    line.addText("memory", selection.allMemoryModes ? "all" : join(namesOf(modes), ","));
    line.addText("block", selection.block ? toText(*selection.block) : "");
    line.addText("grid", selection.grid ? toText(*selection.grid) : "");
    line.addIf(selection.streams != Selection{}.streams, "streams", std::to_string(selection.streams));
    line.addIf(!selection.hints, "no-hints");
    line.addIf(selection.allocatePerFrame, "allocate-per-frame");
    line.addText("threads", selection.threads ? std::to_string(*selection.threads) : "");
    line.addIf(selection.cores != "all", "cores", selection.cores);

    const PowerProfile& power = selection.power;
    line.addText("power", power.modeId ? std::to_string(*power.modeId) : "");
    line.addIf(power.lockClocks.has_value(), power.lockClocks == true ? "lock-clocks" : "no-lock-clocks");
    line.addIf(power.fullFan.has_value(), "fan", power.fullFan == true ? "full" : "auto");
}

void addSampling(CommandLine& line, const Trial& trial)
{
    const std::optional<FrameCount>& frames = trial.frames;
    const bool hasCount = trial.stopReason == StopReason::SampleCount;
    line.addIf(hasCount, "samples", std::to_string(trial.summary[Figure::Total].count));
    line.addText("fps", frames && frames->fps ? fmt::format("{}", *frames->fps) : "");
    line.addText("duration", frames && !hasCount ? fmt::format("{:.1f}s", std::max(frames->spanMs / 1000, 0.1)) : "");
    line.addIf(!frames && !trial.conditions.flushL2, "no-flush");
    line.addIf(!frames && trial.energy, "energy");
    line.addIf(trial.conditions.sensorPeriodMs == 0 && !trial.conditions.target.empty(), "no-sensors");
}

std::string repeatTuning(const Plan& plan, const Sweep& sweep, const Trial& trial, bool namesFolders)
{
    CommandLine line("tune", sweep.axes);
    addWork(line, plan.selection, trial, plan.images, namesFolders);
    addRivals(line, plan.selection);
    line.addAxes();
    const Budget& budget = sweep.budget;
    line.addText("objective", nameOf(sweep.objective));
    line.addText("budget", budget.isUnlimited   ? "all"
                           : budget.evaluations ? std::to_string(*budget.evaluations)
                           : budget.durationMs  ? fmt::format("{}s", *budget.durationMs / 1000)
                                                : "");
    line.addText("seed", std::to_string(sweep.seed));
    line.addIf(sweep.shard.count > 1, "shard", toText(sweep.shard));
    line.addIf(plan.sampling.timeLimitMs != Sampling{}.timeLimitMs, "time-limit",
               fmt::format("{}", plan.sampling.timeLimitMs / 1000));
    addSampling(line, trial);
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
    const auto samples = static_cast<int>(first.summary[Figure::Total].count);
    line.addIf(first.stopReason == StopReason::SampleCount && run.sampling.samples != samples, "samples",
               std::to_string(samples));
    return line.text();
}

} // namespace

std::string repeatCommand(const TrialList& trials, const Machine& machine, const Plan* plan, bool namesFolders)
{
    const Trial& last = *trials.back();
    if (const GuidedCase* guided = caseOf(last))
        return repeatCase(*guided, *trials.front(), machine);
    if (plan != nullptr && plan->sweep)
        return repeatTuning(*plan, *plan->sweep, last, namesFolders);

    const Trial& subject = last.experiment ? *trials.front() : last;
    std::vector<Config> configs;
    Selection selection;
    for (const Trial* trial : trials) {
        const Processor processor = trial->config.processor;
        if (last.experiment ? trial == &subject : trial->ranWith(last))
            configs.push_back(trial->config);
        addOnce(selection.processors, processor);
    }
    selection.adopt(configs);
    const auto opponent = std::find_if(trials.begin(), trials.end(),
                                       [](const Trial* trial) { return trial->config.processor == Processor::Cpu; });
    if (last.experiment && subject.config.processor == Processor::Gpu && opponent != trials.end()) {
        selection.cores = coresText((*opponent)->config);
        if (const int threads = (*opponent)->config.threads; threads != machine.cores)
            selection.threads = threads;
    }

    CommandLine line(last.experiment ? "diagnose" : "run", {});
    addWork(line, selection, subject, subject.inputs.source, namesFolders);
    addRivals(line, selection);
    addSampling(line, subject);
    line.addIf(!last.coldStarts.empty(), "cold-start");
    if (const std::optional<ExperimentMark>& mark = last.experiment) {
        line.addIf(mark->figure != Figure::Total, "objective", nameOf(objectiveOf(mark->figure)));
        line.addIf(mark->kind == tryKind && mark->step != ExperimentMark::present, "try", mark->step);
    }
    return line.text();
}

} // namespace jetdyno
