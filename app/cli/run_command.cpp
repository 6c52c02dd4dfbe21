#include "app/cli/commands.h"

#include "app/cli/measuring.h"
#include "app/cli/own_kernel.h"
#include "app/cli/run_report.h"
#include "core/own/kernel_files.h"
#include "core/session/json.h"
#include "core/session/session.h"
#include "core/session/session_folder.h"
#include "core/support/text.h"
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
    work.parameters = workloadOf(plan.selection, builtInWorkloads()).completeParameters(plan.selection.parameters);
    return recallWinner(work, inputs, machine);
}

void adoptWinner(Plan& plan, Measuring& measuring)
{
    const InputRecord inputs = measuring.load(plan.images, plan.selection).record();
    std::optional<Remembered> winner = recallFor(plan, inputs, measuring.machine());
    if (!winner)
        throw InputError(fmt::format(
            "{} of {} has not been tuned on this machine, or only with nothing to choose from; see the tune command",
            squeezed(plan.selection.workload + " " + describeParameters(plan.selection.parameters)), describe(inputs)));
    const Selection asked = plan.selection;
    for (const Processor processor : asked.processors) {
        if (std::none_of(winner->configs.begin(), winner->configs.end(),
                         [&](const Config& config) { return config.processor == processor; }))
            throw InputError("the tuning that is remembered did not try the " + titleOf(processor));
    }
    plan.selection.adopt(winner->configs);
    plan.selection.processors = asked.processors;
    plan.selection.own = asked.own;
    plan.selection.power = asked.power.over(plan.selection.power);
}

int report(Measuring& measuring, const std::vector<Trial>& trials, bool asJson)
{
    (asJson ? printRunAsJson : printRunAsText)(measuring.machine(), trials);
    return measuring.finish(listOf(trials));
}

} // namespace

int run(RunOptions options, bool useWinner, bool asJson)
{
    const Workload& workload = settleWorkload(options);
    settlePowerMode(options);
    options.sampling.validate();
    const ImageSource images = chooseImages(options, workload);
    Measuring measuring(options.host, options.gpuIndex, options.files);
    Plan plan = makePlan(images, options.selection, options.sampling, measuring.machine());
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
    if (status == exitDone || options.kernel.saveBinding)
        keepBinding(options);
    if (const auto winner = recallFor(plan, trials.front().inputs, measuring.machine());
        winner && !useWinner && !asJson)
        fmt::print("Tuning here found {}; --best runs that.\n", describe(winner->configs.front()));
    return status;
}

int resume(const RunOptions& options, bool discard, bool asJson)
{
    const std::vector<PendingPlan> pending = findPending(options.files.session);
    auto [session, plan] = choosePending(pending);
    if (discard) {
        appendPlanEnd(session, readSession(session, SessionPart::Plans).machine, plan);
        fmt::print(stderr, "Discarded {} in '{}'.\n", describe(plan), session.string());
        if (asJson)
            printJson({{"session", session.string()}, {"still_pending", pending.size() - 1}});
        return exitDone;
    }
    RunFiles files = options.files;
    files.session = session;
    attachKernel(plan.selection.own);
    Measuring measuring(plan.host, options.gpuIndex, files);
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
    else if (const std::string wayBack = describeWayBack(plan, measuring.rig().runner().machine()); !wayBack.empty())
        printWarning(wayBack);
    return status;
}

} // namespace jetdyno::cli
