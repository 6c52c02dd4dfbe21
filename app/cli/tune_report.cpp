#include "app/cli/tune_report.h"

#include "app/cli/findings_report.h"
#include "app/cli/output.h"
#include "kernels/catalogue.h"

#include "core/report/trial_text.h"
#include "core/report/tune_text.h"
#include "core/support/lists.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno::cli {
namespace {

Json configsOf(const TrialList& trials)
{
    Json configs = Json::array();
    for (const Trial* trial : trials)
        configs.emplace_back(trial->config);
    return configs;
}

Json podiumToJson(const Podium& podium)
{
    const Verdict verdict = judgeTuning(podium);
    const std::optional<Comparison> gain = podium.gain();
    Json json = {{"best", *podium.best},
                 {"ties", configsOf(podium.ties)},
                 {"near", configsOf(podium.near)},
                 {"start", podium.start != nullptr ? Json(podium.start->config) : Json()},
                 {"gain", Json()},
                 {"verdict",
                  {{"winner", nameOf(podium.best->config.processor)},
                   {"headline", verdict.headline},
                   {"detail", verdict.detail}}}};
    if (gain)
        json["gain"] = {{"factor", gain->speedup},
                        {"interval", gain->interval ? Json{gain->interval->low, gain->interval->high} : Json()},
                        {"verdict", nameOf(gain->outcome)}};
    return json;
}

Explanation explainWinner(const TuneReport& report, const std::vector<Podium>& podiums)
{
    const TrialList finals = filtered(report.trials, [&](const Trial* trial) {
        return !podiums.empty() && trial->isRivalOf(*podiums.back().best) && trial->isFinalist();
    });
    return explain(finals, report.trials, report.machine, builtInWorkloads(), figureOf(report.objective));
}

void printAsJson(const TuneReport& report, const std::vector<Podium>& podiums)
{
    Json json = {{"machine", report.machine}, {"objective", nameOf(report.objective)}, {"best", Json()}};
    if (!podiums.empty())
        json.update(podiumToJson(podiums.back()));
    json.update(report.extra);
    json["jobs"] = Json::array();
    for (const Podium& podium : podiums)
        json["jobs"].push_back(podiumToJson(podium));
    for (const Figure figure : {Figure::Total, Figure::Kernel}) {
        const std::vector<SizeStep> steps = sizeSteps(report.trials, figure);
        const std::optional<std::size_t> first = findCrossover(steps, figure);
        if (!describeCrossover(steps, figure).empty())
            json["gpu_wins_from"][nameOf(figure)] = first ? Json(steps[*first].format) : Json();
    }
    json["findings"] = findingsToJson(explainWinner(report, podiums), report.trials);
    Json searched = Json::array();
    Json finalists = Json::array();
    for (const Trial* trial : report.trials)
        (trial->isFinalist() ? finalists : searched).emplace_back(*trial);
    json["trials"] = std::move(searched);
    json["finalists"] = std::move(finalists);
    printJson(json);
}

void printPodium(const TuneReport& report, const Podium& podium)
{
    const Trial& best = *podium.best;
    if (!best.config.isRecorded())
        fmt::print("{} of {} on {}\n\n", describeWorkload(best.config), describe(best.inputs), report.machine.title());
    TrialList listed = filtered(report.trials, [&](const Trial* trial) {
        return trial == &best || (trial->isFinalist() && trial->isRivalOf(best) && costOf(*trial, podium.objective));
    });
    std::stable_sort(listed.begin(), listed.end(), [&](const Trial* left, const Trial* right) {
        return costOf(*left, podium.objective) < costOf(*right, podium.objective);
    });
    std::vector<std::vector<std::string>> rows{{"Finalist", titleOf(podium.objective), "Samples", ""}};
    for (const Trial* trial : listed) {
        std::vector<std::string> notes;
        for (const auto& [applies, note] :
             {std::pair(trial == &best, "winner"), std::pair(isAmong(trial, podium.ties), "ties"),
              std::pair(trial == podium.start, "starting point")}) {
            if (applies)
                notes.emplace_back(note);
        }
        const Distribution& times = trial->summary[figureOf(podium.objective)];
        rows.push_back({describe(trial->config),
                        podium.objective < Objective::P99
                            ? describeMedian(times)
                            : formatCost(costOf(*trial, podium.objective).value_or(0), podium.objective),
                        std::to_string(times.count), join(notes, ", ")});
    }
    if (!best.config.isRecorded())
        printTable(rows);
    const Verdict verdict = judgeTuning(podium);
    const std::string result = describeResult(best);
    fmt::print("\n{}\n{}{}\n\n", verdict.headline, verdict.detail, result.empty() ? "" : " Result: " + result + ".");
}

} // namespace

bool printTuning(const TuneReport& report, bool asJson)
{
    const std::vector<Podium> podiums = podiumsOf(report.trials, report.objective);
    if (asJson) {
        printAsJson(report, podiums);
        return !podiums.empty();
    }
    for (const Podium& podium : podiums)
        printPodium(report, podium);
    if (podiums.empty())
        fmt::print("No point was measured to its end.\n");
    if (const std::string crossovers = describeCrossovers(report.trials); !crossovers.empty())
        fmt::print("{}\n", crossovers);
    const auto hasFailed = [](const Trial* trial) { return trial->failure.has_value(); };
    if (const auto failed = std::find_if(report.trials.begin(), report.trials.end(), hasFailed);
        failed != report.trials.end())
        fmt::print("{} failed, such as {}: {}\n", std::count_if(failed, report.trials.end(), hasFailed),
                   describe((*failed)->config), (*failed)->status());
    printFindings(explainWinner(report, podiums), {});
    if (report.extra.contains("session"))
        fmt::print("\nEvery trial is in '{}'.\n", report.extra["session"].get<std::string>());
    return !podiums.empty();
}

} // namespace jetdyno::cli
