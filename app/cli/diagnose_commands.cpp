#include "app/cli/commands.h"
#include "app/cli/findings_report.h"
#include "app/cli/measuring.h"
#include "app/cli/own_kernel.h"
#include "app/run_outputs.h"
#include "core/cases/case_running.h"
#include "core/diagnose/diagnosis.h"
#include "core/publish/report.h"
#include "core/session/session.h"
#include "core/support/lists.h"
#include "kernels/catalogue.h"

#include <fmt/core.h>

namespace jetdyno::cli {
namespace {

void printTrials(const TrialList& trials)
{
    ReportSection section;
    section.listed = numberFromOne(trials);
    printTable(tableOf(section));
}

Json trialsToJson(const TrialList& trials)
{
    Json json = Json::array();
    for (const Trial* trial : trials)
        json.emplace_back(*trial);
    return json;
}

void printDiagnosis(const Machine& machine, const TrialList& trials, bool asJson)
{
    const Answer answer = answerFor(trials, trials, machine, builtInWorkloads(), Figure::Total);
    const Explanation& explanation = answer.explanation;
    if (!asJson) {
        fmt::print("{} of {} on {}\n\n", describeWorkload(trials.front()->config), describe(trials.front()->inputs),
                   machine.title());
        printTrials(trials);
        printFindings(explanation, {trials.front()});
        return fmt::print("\n{}\n", answer.verdict.headline);
    }

    Json recommended;
    if (const std::optional<Recommendation>& best = explanation.recommendation) {
        const Change change = changeOf(*best->best);
        recommended = {{"config", change.config},
                       {"rewrites", change.rewrites},
                       {"change", describeChange(best->present->config, change)},
                       {"gain", gainToJson(best->gain)}};
    }
    Json ruledOut = Json::array();
    std::transform(explanation.ruledOut.begin(), explanation.ruledOut.end(), std::back_inserter(ruledOut),
                   adviceToJson);
    printJson({{"machine", machine},
               {"verdict", verdictToJson(answer.verdict)},
               {"recommended", recommended},
               {"findings", findingsToJson(explanation, {trials.front()})},
               {"ruled_out", ruledOut},
               {"trials", trialsToJson(trials)}});
}

void printCase(const GuidedCase& guided, const Machine& machine, const TrialList& trials, bool isRecording, bool asJson)
{
    const Answer answer = answerFor(trials, trials, machine, builtInWorkloads(), Figure::Total);
    const CaseStory story = answer.story.value_or(CaseStory{});
    if (asJson) {
        Json steps = Json::array();
        for (const CaseStep& step : story.steps)
            steps.push_back(
                {{"title", step.title}, {"text", step.text}, {"gain", step.gain ? gainToJson(*step.gain) : Json()}});
        const TrialList firstRun =
            filtered(trials, [&](const Trial* trial) { return trial->ranWith(*trials.front()); });
        return printJson({{"case", guided.name},
                          {"recorded", isRecording},
                          {"machine", machine},
                          {"steps", steps},
                          {"conclusion", answer.verdict.headline},
                          {"findings", findingsToJson(explain(firstRun, trials, machine, builtInWorkloads()), {})},
                          {"trials", trialsToJson(trials)}});
    }

    fmt::print("{}\n", guided.title);
    printIndented(guided.summary);
    printIndented(
        fmt::format("{} on {}.", isRecording ? "Not measured here, but recorded" : "Measured", machine.title()));
    for (const CaseStep& step : story.steps) {
        fmt::print("\n{}. {}{}\n", &step - story.steps.data() + 1, step.title,
                   step.gain ? ": " + describe(*step.gain) : "");
        for (const bool isAfter : step.gain ? std::vector{false, true} : std::vector<bool>{}) {
            const Gain gain = step.gain.value_or(Gain{});
            const double share = (isAfter ? gain.afterMs : gain.beforeMs) / std::max(gain.beforeMs, gain.afterMs);
            fmt::print("  {:<7}{}\n", isAfter ? "after" : "before",
                       std::string(1 + static_cast<std::size_t>(49 * share), '#'));
        }
        printIndented(step.text);
    }
    fmt::print("\n{}\n", answer.verdict.headline);
}

int listCases(bool asJson)
{
    Json cases = Json::array();
    for (const GuidedCase& guided : guidedCases()) {
        cases.push_back({{"name", guided.name}, {"title", guided.title}, {"summary", guided.summary}});
        if (!asJson) {
            fmt::print("{}: {}\n", guided.name, guided.title);
            printIndented(guided.summary);
        }
    }
    if (asJson)
        printJson({{"cases", cases}});
    return exitDone;
}

int showRecording(const GuidedCase& guided, const RunFiles& files, bool asJson)
{
    const Session session = parseSession(recordingOf(guided), guided.name);
    if (!files.session.empty())
        requireAppendable(files.session, session.machine);
    printCase(guided, session.machine, listOf(session.trials), true, asJson);
    for (const Trial& trial : files.session.empty() ? std::vector<Trial>{} : session.trials)
        appendTrial(files.session, session.machine, trial);
    writeRunFiles(files, session.machine, listOf(session.trials), nullptr);
    return exitDone;
}

/// Only what the user asked to run decides the exit status; an experiment may well fail.
int finishLab(Measuring& measuring, const Lab& lab, bool hasFailed)
{
    std::for_each(lab.problems().begin(), lab.problems().end(), printWarning);
    const int status = measuring.finish(listOf(lab.trials()));
    return status == exitTrialFailed && !hasFailed ? exitDone : status;
}

} // namespace

int diagnose(RunOptions options, Figure figure, const std::optional<std::string>& fixToTry, bool asJson)
{
    const Workload& workload = settleWorkload(options);
    settlePowerMode(options);
    options.sampling.validate();
    const ImageSource images = chooseImages(options, workload);
    Measuring measuring(options.host, options.gpuIndex, options.files);
    ImageSet inputs = measuring.load(images, options.selection);

    stopOnInterrupt();

    Lab lab(measuring.rig(), builtInWorkloads(), measuring.watcher(), fixToTry ? tryKind : diagnosisKind, figure);
    const std::vector<Config> configs = lab.configsOf(options.selection, options.sampling.sensors);
    const Machine machine = lab.machine();
    const DiagnosisTask task = diagnosisOf(std::move(inputs), configs, options.sampling);
    if (std::count_if(configs.begin(), configs.end(),
                      [&](const Config& each) { return each.processor == task.present.processor; }) > 1)
        printWarning("diagnose takes one configuration; using " + describe(task.present));

    if (fixToTry)
        tryFix(task, *fixToTry, lab);
    else
        jetdyno::diagnose(task, figure, lab);
    measuring.watcher().progress().clear();
    if (lab.trials().empty() && wasInterrupted())
        throw Cancelled();
    if (lab.trials().empty())
        throw InputError("not one sample was taken in the time that a diagnosis has; use smaller images, or `run`");
    printDiagnosis(machine, listOf(lab.trials()), asJson);
    return finishLab(measuring, lab, lab.trials().front().failure.has_value());
}

int showCase(const std::string& name, const RunOptions& options, bool wantsRecording, bool asJson)
{
    if (name.empty())
        return listCases(asJson);
    const GuidedCase& guided = findCase(name);
    options.sampling.validate();
    requireSafeToWrite(options.files, {});
    if (wantsRecording)
        return showRecording(guided, options.files, asJson);

    Measuring measuring(options.host, options.gpuIndex, options.files);
    if (!measuring.machine().gpu) {
        printWarning("showing a recording, since the case needs a GPU: " + measuring.machine().noGpuReason);
        return showRecording(guided, options.files, asJson);
    }
    stopOnInterrupt();
    Lab lab(measuring.rig(), builtInWorkloads(), measuring.watcher(), kindOf(guided), Figure::Total);
    runCase(guided, {options.images.scene, options.sampling.samples}, lab);
    measuring.watcher().progress().clear();
    if (lab.trials().empty())
        throw Cancelled();
    printCase(guided, measuring.machine(), listOf(lab.trials()), false, asJson);
    return finishLab(measuring, lab, true);
}

} // namespace jetdyno::cli
