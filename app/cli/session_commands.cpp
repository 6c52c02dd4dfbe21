#include "app/cli/commands.h"

#include "app/cli/output.h"
#include "app/cli/tune_report.h"
#include "app/run_outputs.h"
#include "core/session/merge.h"
#include "core/session/t4.h"
#include "core/support/files.h"
#include "core/tune/remembered.h"
#include "kernels/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno::cli {

int merge(const std::vector<std::string>& paths, const std::string& outputPath, bool asJson)
{
    // Unlike an export, a session cannot be made again.
    if (!isMissingOrEmpty(outputPath))
        throw InputError(fmt::format("'{}' exists already; merge writes a new session", outputPath));
    const Session merged = mergeSessions(paths);
    for (const std::string& warning : merged.warnings)
        printWarning(warning);
    const TrialList trials = listOf(merged.trials);
    writeSession(outputPath, merged.machine, trials);

    // In the order of the trials, so the latest comes last.
    std::vector<TuneMark> tunings;
    for (const Trial* trial : trials) {
        const auto isSame = [&](const TuneMark& mark) { return trial->tune && mark.planId == trial->tune->planId; };
        if (trial->tune && std::none_of(tunings.begin(), tunings.end(), isSame))
            tunings.push_back(*trial->tune);
    }
    const Json extra = {{"session", outputPath}, {"merged", trials.size()}};
    for (const TuneMark& mark : tunings) {
        const TrialList own = trialsOfPlan(trials, mark.planId);
        if (const std::string problem = rememberWinners(own, mark.objective, merged.machine); !problem.empty())
            printWarning(problem);
        if (!asJson || &mark == &tunings.back())
            printTuning({merged.machine, own, mark.objective, extra}, asJson);
    }
    if (tunings.empty() && asJson)
        printJson(extra);
    else if (tunings.empty())
        fmt::print("{} trials are in '{}'.\n", trials.size(), outputPath);
    return exitDone;
}

int writeReport(const std::string& path, const RunFiles& files, bool asJson)
{
    requireSafeToWrite(files, {path});
    Session session = readResults(path);
    std::for_each(session.warnings.begin(), session.warnings.end(), printWarning);
    writeFile(files.report,
              publish(std::move(session), reportTypeOf(files.report), {files.included}, builtInWorkloads()));
    if (asJson)
        printJson({{"report", files.report}});
    return exitDone;
}

int exportSession(const std::string& path, const RunFiles& files, bool asJson)
{
    if (files.exports().empty())
        throw InputError("say what to write: --csv, --samples-csv, --t4 or --benchmark-json with a file, or --project "
                         "with a folder");
    requireSafeToWrite(files, {path});
    const Session session = readResults(path);
    for (const std::string& warning : session.warnings)
        printWarning(warning);
    writeRunFiles(files, session.machine, listOf(session.trials), nullptr);
    if (asJson)
        printJson({{"exported", session.trials.size()}});
    return exitDone;
}

} // namespace jetdyno::cli
