#include "core/runner/cold_starts.h"

#include "core/runner/runner_link.h"
#include "core/support/files.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

ColdStart runInFreshRunner(const RunnerCommand& command, const ColdRequest& cold)
{
    const Json head = {{"type", "cold-start"},    {"request", cold.request},   {"form", nameOf(cold.form)},
                       {"entries", cold.entries}, {"cache", cold.cacheFolder}, {"sanitized", cold.isSanitized}};
    RunnerLink link(command);
    return link.call({head, cold.code}, cold.request.configs, &cold.request.inputs).head.at("start").get<ColdStart>();
}

} // namespace

std::vector<ColdStart> measureColdStarts(const RunRequest& request, const std::optional<KernelBuild>& build,
                                         std::optional<int> gpuIndex, RunObserver& observer)
{
    constexpr int rounds = 3;
    const std::vector<CodeForm> forms =
        build ? std::vector{CodeForm::Native, CodeForm::PtxCold, CodeForm::PtxWarm} : std::vector{CodeForm::Cpu};
    std::map<CodeForm, std::vector<ColdStart>> runs;
    for (int round = 0; round < rounds; ++round) {
        // Empty for the first PTX, which fills it for the second.
        const ScratchFolder cache;
        for (const CodeForm form : forms) {
            if (observer.stopRequested())
                break;
            observer.progressed(fmt::format("Starting from cold: {}", titleOf(form)), 1.0 * round / rounds);
            observer.paused();
            const KernelBuild code = build.value_or(KernelBuild{});
            runs[form].push_back(
                runInFreshRunner(isolatedRunnerCommand(gpuIndex),
                                 {request, form, form == CodeForm::Native ? code.nativeCode : code.ptx, code.entries,
                                  cache / (form == CodeForm::Native ? "unused" : "ptx")}));
        }
    }
    std::vector<ColdStart> medians;
    for (const auto& [form, starts] : runs)
        medians.push_back(medianOf(starts));
    return medians;
}

std::optional<std::string> firstSanitizerReport(const std::string& log)
{
    std::vector<std::string> report;
    for (const std::string& raw : split(log, '\n')) {
        const std::string line = trimmed(raw.substr(std::min(raw.find_first_not_of('='), raw.size())));
        if (line == "COMPUTE-SANITIZER" || (line.empty() && report.empty()))
            continue;
        if (line.empty() || contains(line, "SUMMARY:") || report.size() == 4)
            break;
        report.push_back(line);
    }
    return contains(log, "SUMMARY:") ? std::optional(join(report, " ")) : std::nullopt;
}

Finding sanitize(const RunRequest& request, const KernelBuild& build, const std::vector<std::string>& tools,
                 std::optional<int> gpuIndex, RunObserver& observer)
{
    const ScratchFolder folder;
    for (const std::string& tool : tools) {
        observer.progressed(fmt::format("Running compute-sanitizer's {}", tool), 1);
        observer.paused();
        RunnerCommand command = isolatedRunnerCommand(gpuIndex);
        command.words.insert(command.words.begin(),
                             {findToolkitProgram("compute-sanitizer"), "--tool", tool, "--print-limit", "1",
                              "--show-backtrace", "no", "--report-api-errors", "no", "--log-file", folder / tool});
        std::string problem;
        try {
            runInFreshRunner(command,
                             {request, CodeForm::Native, build.nativeCode, build.entries, folder / "cache", true});
        } catch (const std::runtime_error& error) {
            // compute-sanitizer ends a kernel at its first bad access, and its report then says more than this error.
            problem = error.what();
        }
        const std::string log = std::filesystem::exists(folder / tool) ? readFile(folder / tool) : "";
        const std::optional<std::string> report = firstSanitizerReport(log);
        // compute-sanitizer also reports its own failures, such as an unsupported device.
        if (report && contains(*report, " at "))
            return {finding::sanitizerError, fmt::format("compute-sanitizer's {}: {}", tool, *report)};
        if (contains(log, "debugging features are disabled"))
            throw std::runtime_error(
                "on a Jetson it needs the group debug: run `sudo usermod -aG debug $USER`, and log in again");
        if (report != "" || !problem.empty())
            throw std::runtime_error(collapseWhitespace(report.value_or(log) + " " + problem));
    }
    return {finding::sanitizerClean, "compute-sanitizer's " + join(tools, " and ") + " found nothing"};
}

} // namespace jetdyno
