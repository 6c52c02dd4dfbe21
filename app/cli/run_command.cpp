#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/reports.h"
#include "core/commands/best_settings.h"
#include "core/commands/run.h"
#include "core/image_io/image_file.h"
#include "core/recording/sources.h"
#include "core/user_kernel/kernel_files.h"
#include "kernels/catalogue.h"

namespace jetdyno::cli {
namespace {

int reportRun(Measuring& measuring, const CommandResult& result, bool asJson)
{
    if (result.planState == PlanState::AwaitsReboot)
        return measuring.reportPending(result, asJson);
    printRun(result.machine, {result.trials.begin(), result.trials.end()}, asJson);
    return measuring.finish(result);
}

} // namespace

int run(RunOptions options, bool useWinner, bool asJson)
{
    settleWorkload(options);
    settlePowerMode(options);
    options.sampling.validate();
    const ImageSource images = imagesFor(options);
    Measuring measuring(options.host, options.gpuIndex, options.files);
    ImageSet inputs = measuring.load(images, options.selection);
    return runSettled(measuring, options, std::move(inputs), useWinner, asJson);
}

int runSettled(Measuring& measuring, const RunOptions& options, ImageSet inputs, bool useWinner, bool asJson)
{
    Selection selection = options.selection;
    const Winners winners = findWinners(selection, inputs.record(), builtInWorkloads(), measuring.machine());
    if (useWinner) {
        if (winners.configs.empty())
            throw InputError(winners.remark + "; see the tune command");
        if (!winners.remark.empty())
            printWarning("--best: " + winners.remark);
        useWinnersUnlessTyped(selection, winners.configs, builtInWorkloads());
    }
    const Plan plan = makePlan(inputs.source, selection, options.sampling, measuring.machine());
    const CommandResult result = measuring.perform([&](const CommandContext& context) {
        return jetdyno::run(context, {plan, std::move(inputs)});
    });

    const int status = reportRun(measuring, result, asJson);
    if (result.trials.empty())
        return status;
    if (options.kernel.saveBinding)
        keepBinding(options);
    if (!winners.configs.empty() && !useWinner && !asJson)
        fmt::print("Tuning here found {}; --best runs that.\n", describe(winners.configs.front()));
    return status;
}

int resume(const RunOptions& options, bool discards, bool asJson)
{
    const std::vector<PendingPlan> pending = findPending(options.files.session);
    PendingPlan chosen = choosePending(pending);
    Plan& plan = chosen.plan;
    if (discards) {
        discard(chosen);
        fmt::print(stderr, "Discarded {} in '{}'.\n", describe(plan), chosen.session.string());
        if (asJson)
            printJson({{"session", chosen.session.string()}, {"still_pending", pending.size() - 1}});
        return exitDone;
    }

    ExportFiles files = options.files;
    files.session = chosen.session;
    loadSource(plan.selection.source, readImage);
    Measuring measuring(plan.host, options.gpuIndex, files);
    ImageSet inputs = measuring.load(plan.images, plan.selection);
    const CommandResult result = measuring.perform(
        [&](const CommandContext& context) { return jetdyno::resume(context, plan, std::move(inputs)); });
    const int status = (plan.sweep ? reportTuning : reportRun)(measuring, result, asJson);
    if (result.trials.empty())
        return status;

    if (pending.size() > 1)
        printWarning(fmt::format("{} more pending; resume again for the next", pending.size() - 1));
    else if (const std::string wayBack = describeWayBack(plan, measuring.machine()); !wayBack.empty())
        printWarning(wayBack);
    return status;
}

} // namespace jetdyno::cli
