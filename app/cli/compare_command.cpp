#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "core/commands/inputs.h"
#include "core/export/csv.h"
#include "core/session/t4.h"
#include "core/summary/gate.h"
#include "core/summary/recording_text.h"
#include "core/support/files.h"

#include <fmt/core.h>

namespace jetdyno::cli {
namespace {

Session readTrials(const std::string& path)
{
    Session session = readResults(path);
    for (const std::string& warning : session.warnings)
        printWarning(warning);
    if (session.trials.empty() && session.recordings.empty())
        throw InputError("'{}' has no trials", path);
    return session;
}

/// "FILE" of "FILE:3".
std::string fileOfSide(const std::string& argument)
{
    std::error_code ignored;
    return std::filesystem::exists(argument, ignored) ? argument : argument.substr(0, argument.rfind(':'));
}

/// "FILE", or "FILE:3" for just its third trial.
Session readSide(const std::string& argument)
{
    const std::size_t colon = fileOfSide(argument).size();
    if (colon == argument.size())
        return readTrials(argument);
    const std::string number = argument.substr(colon + 1);
    const auto place = static_cast<std::size_t>(parseInteger(number).value_or(0) - 1);
    Session session = readTrials(argument.substr(0, colon));
    if (place >= session.trials.size())
        throw InputError("'{}' has trials 1 to {}, and no trial {}", argument.substr(0, colon), session.trials.size(),
                         number);
    session.trials = {session.trials[place]};
    session.recordings.clear();
    return session;
}

/// As a share of 1.
double parseThreshold(const std::string& text)
{
    const std::optional<double> percent = parseNumber(endsWith(text, "%") ? text.substr(0, text.size() - 1) : text);
    if (!percent || *percent < 0)
        throw InputError("--fail-above takes a percentage, such as 5%, not '" + text + "'");
    return *percent / 100;
}

Json pairToJson(const ComparedPair& pair)
{
    const auto side = [](const TrialList& runs, std::optional<double> cost) {
        return Json{
            {"config", runs.back()->config}, {"status", runs.back()->status()}, {"runs", runs.size()}, {"value", cost}};
    };
    Json changes = Json::array();
    for (const ConditionChange& change : pair.changes)
        changes.push_back({{"name", change.name}, {"a", change.before}, {"b", change.after}});
    Json gap = Json::array();
    for (const GapPart& part : pair.gap)
        gap.push_back({{"id", part.id}, {"ms", part.ms}, {"evidence", part.evidence}});
    const Comparison& comparison = pair.comparison;
    return {
        {"verdict", nameOf(comparison.outcome)},
        {"ratio", comparison.speedup > 0 ? Json(1 / comparison.speedup) : Json()},
        {"interval", comparison.interval ? Json{1 / comparison.interval->high, 1 / comparison.interval->low} : Json()},
        {"a", side(pair.baseline, pair.baselineCost)},
        {"b", side(pair.candidate, pair.candidateCost)},
        {"differences", changes},
        {"gap", gap}};
}

void printAsText(const SessionComparison& result)
{
    const auto cost = [&](const TrialList& runs, std::optional<double> value) {
        return !value ? ""
                      : formatCost(*value, result.objective) +
                            (runs.size() > 1 ? fmt::format(" ({} runs)", runs.size()) : "");
    };
    std::vector<std::vector<std::string>> rows{{titleOf(result.objective), "A", "B", "B against A"}};
    // By what differs, so that what all pairs share is said once.
    std::map<std::string, std::vector<std::string>> changes;
    for (const ComparedPair& pair : result.pairs) {
        const Config& config = pair.baseline.back()->config;
        rows.push_back({fmt::format("{}  {}: {}", rows.size(), describeWorkload(config), describe(config)),
                        cost(pair.baseline, pair.baselineCost), cost(pair.candidate, pair.candidateCost),
                        describeOutcome(pair, result.objective)});
        for (const ConditionChange& change : pair.changes)
            changes[describe(change)].push_back(std::to_string(rows.size() - 1));
    }
    printTable(rows);
    constexpr std::size_t mostGaps = 6;
    for (std::size_t index = 0; index < std::min(result.pairs.size(), mostGaps); ++index) {
        std::vector<std::vector<std::string>> parts;
        for (const GapPart& part : result.pairs[index].gap)
            parts.push_back({"  " + part.title, describeShare(part), part.evidence});
        if (!parts.empty())
            fmt::print("\nWhat the two machines' differences would add to A's time, in {}:\n{}", index + 1,
                       formatTable(parts));
    }
    fmt::print("\n{}\n", result.pairs.empty() ? "No trial has a counterpart that did the same work."
                         : changes.empty()    ? "No recorded condition differs."
                                              : "What differs:");
    for (const auto& [change, pairs] : changes)
        fmt::print("  {}{}\n", change, pairs.size() == result.pairs.size() ? "" : " (in " + join(pairs, ", ") + ")");
    for (const auto& [trials, name] :
         {std::pair(&result.onlyInBaseline, "A"), std::pair(&result.onlyInCandidate, "B")}) {
        if (!trials->empty())
            fmt::print("Only in {}: {} for {}{}\n", name, describe(trials->front()->config),
                       describeWorkload(trials->front()->config),
                       trials->size() > 1 ? fmt::format(", and {} more", trials->size() - 1) : "");
    }
}

int reportGate(const GateResult& gate, Objective objective, double limit)
{
    for (const ComparedPair* pair : gate.unclear)
        printError(describeUnclear(*pair, objective), false);
    if (gate.regressions > 0)
        printError(fmt::format("configurations that got worse by more than {:g}%, failed or are missing: {}",
                               100 * limit, gate.regressions),
                   false);
    return gate.regressions > 0 ? exitTrialFailed : gate.unclear.empty() ? exitDone : exitUnclear;
}

/// The latest of each side; of a session that is named twice, its last two.
int compareRecordingsOf(const Session& baseline, const Session& candidate, const CompareOptions& options, double limit,
                        bool asJson)
{
    const Recording& after = *candidate.recordings.back();
    const auto before = std::find_if(baseline.recordings.rbegin(), baseline.recordings.rend(),
                                     [&](const SharedRecording& each) { return each->id != after.id; });
    if (before == baseline.recordings.rend())
        throw InputError("both sides are the one recording of {}; record it again", after.program.name());
    if (!options.files.comparisonCsv.empty() || options.objective != Objective::Total)
        throw InputError(
            "recordings are compared by their frames, with no --objective and no --csv; name trials as FILE:NUMBER");
    const std::vector<ComparedTime> times = compareRecordings(**before, after);
    const ComparedTime& frame = times.front();
    const bool isOver = options.failAbove && frame.afterMs > (1 + limit) * frame.beforeMs;
    // A program that fails sooner is not faster.
    const bool fails =
        options.failAbove && !after.wasStopped && after.exitStatus != 0 && after.exitStatus != (*before)->exitStatus;
    const bool isRegression = fails || (isOver && frame.comparison.value_or(Comparison{}).outcome == Outcome::Slower);
    Json rows = Json::array();
    for (const ComparedTime& each : times)
        rows.push_back({{"name", each.name},
                        {"a", each.beforeMs},
                        {"b", each.afterMs},
                        {"verdict", each.comparison ? Json(each.comparison->outcome) : Json()}});
    if (asJson)
        printJson({{"recordings", rows},
                   {"regressions", isRegression ? 1 : 0},
                   {"unclear", isOver && !isRegression ? 1 : 0}});
    else
        printTable(comparisonTable(times));
    if (fails || isOver)
        printError(fails ? fmt::format("B exited with status {}", after.exitStatus)
                   : isRegression
                       ? fmt::format("a frame got slower by more than {:g}%", 100 * limit)
                       : "B is over the limit, but two runs can differ by as much; record both again, with more frames",
                   false);
    return isRegression ? exitTrialFailed : isOver ? exitUnclear : exitDone;
}

} // namespace

int compare(const CompareOptions& options, bool asJson)
{
    const double limit = parseThreshold(options.failAbove.value_or("0"));
    const Session baseline = readSide(options.baseline);
    const Session candidate = readSide(options.candidate);
    const auto hasOnlyPrograms = [](const Session& side) {
        return !side.recordings.empty() &&
               allOf(side.trials, [](const Trial& trial) { return trial.config.isReplayed(); });
    };
    if (hasOnlyPrograms(baseline) && hasOnlyPrograms(candidate))
        return compareRecordingsOf(baseline, candidate, options, limit, asJson);
    if (baseline.trials.empty() || candidate.trials.empty())
        throw InputError("one side has a recording and no trials, and the other is of a workload");
    std::vector<std::string> inputs{fileOfSide(options.baseline), fileOfSide(options.candidate)};
    // Whoever names two trials means those two, whatever they ran.
    const bool namesTrials = inputs[0] != options.baseline && inputs[1] != options.candidate;
    for (const Session* side : {&baseline, &candidate}) {
        for (std::string& file : filesRead(side->trials))
            inputs.push_back(std::move(file));
    }
    requireSafeToWrite(options.files, inputs);

    const SessionComparison result =
        compareSides({baseline.machine, listOf(baseline.trials)}, {candidate.machine, listOf(candidate.trials)},
                     options.objective, options.failAbove && !namesTrials ? Pairing::SameWork : Pairing::MostAlike);
    if (result.pairs.empty() && !options.failAbove)
        throw InputError(
            "no trial of the one has a counterpart in the other; to compare any two, name them as FILE:NUMBER");
    if (!result.pairs.empty() && !anyOf(result.pairs, [](const ComparedPair& pair) {
            return pair.baselineCost || pair.candidateCost || pair.candidate.back()->failure;
        }))
        throw InputError("neither side has measured the objective '{}'", nameOf(options.objective));
    const GateResult gate = options.failAbove ? applyGate(result, limit) : GateResult{};

    if (!options.files.comparisonCsv.empty())
        writeFile(options.files.comparisonCsv, comparisonCsv(result, options.files.included));
    if (asJson) {
        Json pairs = Json::array();
        for (const ComparedPair& pair : result.pairs)
            pairs.push_back(pairToJson(pair));
        printJson({{"objective", nameOf(result.objective)},
                   {"pairs", pairs},
                   {"regressions", gate.regressions},
                   {"unclear", gate.unclear.size()},
                   {"only_in_a", result.onlyInBaseline.size()},
                   {"only_in_b", result.onlyInCandidate.size()}});
    } else {
        printAsText(result);
    }
    return reportGate(gate, result.objective, limit);
}

} // namespace jetdyno::cli
