#include "core/tune/remembered.h"

#include "core/session/json.h"
#include "core/session/session_folder.h"
#include "core/support/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno {
namespace {

/// One line for each winner, and the last of a key counts. Appending keeps tunings that end together from losing
/// each other's.
std::filesystem::path winnersFile()
{
    return dataFolder() / "winners.jsonl";
}

std::string keyOf(const Config& work, const InputRecord& inputs, const Machine& machine)
{
    return fmt::format("{} | {} | {} | {}", machine.board.empty() ? machine.cpu : machine.board,
                       machine.gpu ? machine.gpu->limits.name : "no GPU", describeWorkload(work), describe(inputs));
}

bool isWorthKeeping(const Podium& podium, const TrialList& trials, const Machine& machine)
{
    const Trial& best = *podium.best;
    // With one point on each processor, nothing was chosen.
    if (podium.tried <= (podium.runnerUp != nullptr ? 2U : 1U))
        return false;
    const std::optional<Remembered> before = recallWinner(best.config, best.inputs, machine);
    return !before || before->objective != podium.objective || costOf(best, podium.objective) < before->cost ||
           std::any_of(trials.begin(), trials.end(), [&](const Trial* trial) {
               return trial->isRivalOf(best) && trial->config == before->configs.front();
           });
}

} // namespace

std::string rememberWinners(const TrialList& trials, Objective objective, const Machine& machine)
{
    std::string lines;
    for (const Podium& podium : podiumsOf(trials, objective)) {
        if (!isWorthKeeping(podium, trials, machine))
            continue;
        const Trial& best = *podium.best;
        std::vector<Config> configs{best.config};
        if (podium.runnerUp != nullptr && podium.runnerUp->config.power == best.config.power)
            configs.push_back(podium.runnerUp->config);
        lines += dump({{"key", keyOf(best.config, best.inputs, machine)},
                       {"configs", configs},
                       {"objective", nameOf(podium.objective)},
                       {"cost", costOf(best, podium.objective).value_or(0)}}) +
                 "\n";
    }
    try {
        std::error_code ignored;
        std::filesystem::create_directories(dataFolder(), ignored);
        // Whatever a torn last line holds must not run into the first of these.
        appendToFile(winnersFile(), "\n" + lines);
        return {};
    } catch (const InputError& error) {
        return std::string("the winner is not remembered: ") + error.what();
    }
}

std::optional<Remembered> recallWinner(const Config& work, const InputRecord& inputs, const Machine& machine)
{
    if (!isRegularFile(winnersFile()))
        return std::nullopt;
    const std::string key = dump(keyOf(work, inputs, machine));
    std::optional<Remembered> found;
    try {
        for (const std::string& line : split(readFile(winnersFile()), '\n')) {
            const Json json = contains(line, key) ? parseJsonOrNull(line) : Json();
            if (json.is_object() && !json.at("configs").empty()) {
                found = {json.at("configs").get<std::vector<Config>>(),
                         parseName<Objective>(json.at("objective").get<std::string>()), json.at("cost").get<double>()};
            }
        }
    } catch (const std::exception&) {
        // It is only a convenience, and tuning again replaces it.
    }
    return found;
}

} // namespace jetdyno
