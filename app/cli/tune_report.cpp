#include "app/cli/output.h"
#include "app/cli/reports.h"
#include "core/summary/trial_text.h"
#include "kernels/catalogue.h"

#include <fmt/core.h>

namespace jetdyno::cli {
namespace {

Json configsOf(const TrialList& trials)
{
    Json configs = Json::array();
    for (const Trial* trial : trials)
        configs.emplace_back(trial->config);
    return configs;
}

Json summaryToJson(const TuningSummary& summary)
{
    const Verdict verdict = tuningVerdict(summary);
    const std::optional<Comparison> gain = summary.gain();
    Json json = {{"best", *summary.best},
                 {"ties", configsOf(summary.ties)},
                 {"near", configsOf(summary.near)},
                 {"start", summary.start != nullptr ? Json(summary.start->config) : Json()},
                 {"gain", Json()},
                 {"verdict",
                  {{"winner", nameOf(summary.best->config.processor)},
                   {"headline", verdict.headline},
                   {"detail", verdict.detail}}}};
    if (gain)
        json["gain"] = {{"factor", gain->speedup},
                        {"interval", gain->interval ? Json{gain->interval->low, gain->interval->high} : Json()},
                        {"verdict", nameOf(gain->outcome)}};
    return json;
}

Explanation explainWinner(const TuneReport& report, const std::vector<TuningSummary>& summaries)
{
    const TrialList finals = filtered(report.trials, [&](const Trial* trial) {
        return !summaries.empty() && trial->hasSameWorkAs(*summaries.back().best) && trial->isFinalist();
    });
    return explain(finals, report.trials, report.machine, builtInWorkloads(), metricOf(report.objective));
}

void printAsJson(const TuneReport& report, const std::vector<TuningSummary>& summaries)
{
    Json json = {{"machine", report.machine}, {"objective", nameOf(report.objective)}, {"best", Json()}};
    if (!summaries.empty())
        json.update(summaryToJson(summaries.back()));
    json.update(report.extra);
    json["jobs"] = Json::array();
    for (const TuningSummary& summary : summaries)
        json["jobs"].push_back(summaryToJson(summary));
    for (const Metric metric : {Metric::Total, Metric::Kernel}) {
        const std::vector<SizeStep> steps = sizeSteps(report.trials, metric);
        const std::optional<std::size_t> first = findCrossover(steps, metric);
        if (!describeCrossover(steps, metric).empty())
            json["gpu_wins_from"][nameOf(metric)] = first ? Json(steps[*first].format) : Json();
    }
    json["findings"] = findingsToJson(explainWinner(report, summaries), report.trials);
    Json searched = Json::array();
    Json finalists = Json::array();
    for (const Trial* trial : report.trials)
        (trial->isFinalist() ? finalists : searched).emplace_back(*trial);
    json["trials"] = std::move(searched);
    json["finalists"] = std::move(finalists);
    printJson(json);
}

void printSummary(const TuneReport& report, const TuningSummary& summary)
{
    const Trial& best = *summary.best;
    fmt::print("{} on {}\n\n", describeWork(best), report.machine.title());
    TrialList listed = filtered(report.trials, [&](const Trial* trial) {
        return trial == &best ||
               (trial->isFinalist() && trial->hasSameWorkAs(best) && costOf(*trial, summary.objective));
    });
    std::stable_sort(listed.begin(), listed.end(), [&](const Trial* left, const Trial* right) {
        return costOf(*left, summary.objective) < costOf(*right, summary.objective);
    });
    std::vector<std::vector<std::string>> rows{{"Finalist", titleOfCost(best, summary.objective), "Samples", ""}};
    for (const Trial* trial : listed) {
        std::vector<std::string> notes;
        for (const auto& [applies, note] :
             {std::pair(trial == &best, "winner"), std::pair(isAmong(trial, summary.ties), "ties"),
              std::pair(trial == summary.start, "starting point")}) {
            if (applies)
                notes.emplace_back(note);
        }
        const Distribution& times = trial->summary[metricOf(summary.objective)];
        rows.push_back({describe(trial->config),
                        summary.objective < Objective::P99
                            ? describeMedian(times)
                            : formatCost(costOf(*trial, summary.objective).value_or(0), summary.objective),
                        std::to_string(times.count), join(notes, ", ")});
    }

    printTable(rows);
    const Verdict verdict = tuningVerdict(summary);
    const std::string result = describeResult(best);
    fmt::print("\n{}\n{}{}\n\n", verdict.headline, verdict.detail, result.empty() ? "" : " Result: " + result + ".");
}

} // namespace

bool printTuning(const TuneReport& report, bool asJson)
{
    const std::vector<TuningSummary> summaries = summariseTuning(report.trials, report.objective);
    if (asJson) {
        printAsJson(report, summaries);
        return !summaries.empty();
    }
    for (const TuningSummary& summary : summaries)
        printSummary(report, summary);
    if (summaries.empty())
        fmt::print("{}\n", anyOf(report.trials, std::mem_fn(&Trial::hasTimes))
                               ? "There is no winner." + describeCheckNotes(report.trials)
                               : "No point was measured to its end.");
    if (const std::string crossovers = describeCrossovers(report.trials); !crossovers.empty())
        fmt::print("{}\n", crossovers);
    const auto hasFailed = [](const Trial* trial) { return trial->failure.has_value(); };
    if (const auto failed = findWhere(report.trials, hasFailed); failed != report.trials.end())
        fmt::print("{} failed, such as {}: {}\n", std::count_if(failed, report.trials.end(), hasFailed),
                   describe((*failed)->config), (*failed)->status());
    printFindings(explainWinner(report, summaries), {});
    for (const Proof& proof : report.proofs)
        fmt::print("{}{}\n", &proof == report.proofs.data() ? "\n" : "", describe(proof));
    if (report.extra.contains("session"))
        fmt::print("\nEvery trial is in '{}'.\n", report.extra["session"].get<std::string>());
    return !summaries.empty();
}

} // namespace jetdyno::cli
