#include "app/cli/commands.h"

#include "app/cli/measuring.h"
#include "app/cli/run_report.h"
#include "core/session/json.h"
#include "core/session/session.h"
#include "core/session/session_folder.h"
#include "core/tune/remembered.h"
#include "kernels/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

namespace jetdyno::cli {
namespace {

/// In the named session, or with none named in any that is known.
std::vector<PendingPlan> findPending(const std::string& session)
{
    std::vector<PendingPlan> pending = session.empty() ? findPendingPlans() : std::vector<PendingPlan>{};
    for (const Plan& plan : session.empty() ? std::vector<Plan>{} : readSession(session, SessionPart::Plans).pending)
        pending.push_back({session, plan});
    if (pending.empty()) {
        throw InputError(
            session.empty()
                ? "nothing is pending; name a session if it was made under another account or has been moved"
                : fmt::format("nothing is pending in '{}'", session));
    }
    return pending;
}

std::optional<Remembered> recallFor(const Plan& plan, const InputRecord& inputs, const Machine& machine)
{
    Config work;
    work.workload = plan.selection.workload;
    work.parameters = findWorkload(builtInWorkloads(), work.workload).completeParameters(plan.selection.parameters);
    return recallWinner(work, inputs, machine);
}

void adoptWinner(Plan& plan, const Measuring& measuring)
{
    const InputRecord inputs = measuring.load(plan.images, plan.selection).record();
    std::optional<Remembered> winner = recallFor(plan, inputs, measuring.machine());
    if (!winner)
        throw InputError(fmt::format("{} of {} has not been tuned on this machine; see the tune command",
                                     plan.selection.workload, describe(inputs)));
    const Selection asked = plan.selection;
    for (const Processor processor : asked.processors) {
        if (std::none_of(winner->configs.begin(), winner->configs.end(),
                         [&](const Config& config) { return config.processor == processor; }))
            throw InputError("the tuning that is remembered did not try the " + titleOf(processor));
    }
    plan.selection.adopt(winner->configs);
    plan.selection.processors = asked.processors;
    plan.selection.power = asked.power.over(plan.selection.power);
}

int report(Measuring& measuring, const std::vector<Trial>& trials, bool asJson)
{
    (asJson ? printRunAsJson : printRunAsText)(measuring.machine(), trials);
    return measuring.finish(listOf(trials), measuring.watcher().lastOutput());
}

} // namespace

int run(const RunOptions& options, bool useWinner, bool asJson)
{
    const Workload& workload = findWorkload(builtInWorkloads(), options.selection.workload);
    options.sampling.validate();
    Plan plan = makePlan(chooseImages(options, workload), options.selection, options.sampling);
    plan.selection.workload = workload.name;
    Measuring measuring(options.gpuIndex, options.files);
    if (useWinner)
        adoptWinner(plan, measuring);
    std::vector<Trial> trials;
    try {
        trials = measuring.run(plan);
    } catch (const RebootNeeded&) {
        measuring.requireSession();
        keepPending(measuring.files().session, measuring.machine(), plan);
        return measuring.reportPending(plan, asJson);
    }
    const int status = report(measuring, trials, asJson);
    if (const auto winner = recallFor(plan, trials.front().inputs, measuring.machine());
        winner && !useWinner && !asJson)
        fmt::print("Tuning here found {}; --best runs that.\n", describe(winner->configs.front()));
    return status;
}

int resume(const RunOptions& options, bool discard, bool asJson)
{
    const std::vector<PendingPlan> pending = findPending(options.files.session);
    const auto [session, plan] = choosePending(pending);
    if (discard) {
        appendPlanEnd(session, readSession(session, SessionPart::Plans).machine, plan);
        fmt::print(stderr, "Discarded {} in '{}'.\n", describe(plan), session.string());
        if (asJson)
            printJson({{"session", session.string()}, {"still_pending", pending.size() - 1}});
        return exitDone;
    }
    RunFiles files = options.files;
    files.session = session;
    Measuring measuring(options.gpuIndex, files);
    int status = exitDone;
    try {
        if (plan.sweep) {
            status = continueTuning(measuring, plan, measuring.load(plan.images, plan.selection), asJson);
        } else {
            const std::vector<Trial> trials = measuring.run(plan);
            if (!wasInterrupted())
                appendPlanEnd(session, measuring.machine(), plan);
            status = report(measuring, trials, asJson);
        }
    } catch (const RebootNeeded&) {
        return measuring.reportPending(plan, asJson);
    }
    if (pending.size() > 1)
        printWarning(fmt::format("{} more pending; resume again for the next", pending.size() - 1));
    else if (const std::string wayBack = describeWayBack(plan); !wayBack.empty())
        printWarning(wayBack);
    return status;
}

} // namespace jetdyno::cli
