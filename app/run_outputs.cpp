#include "app/run_outputs.h"

#include "core/image/image_file.h"
#include "core/report/benchmark_json.h"
#include "core/report/csv.h"
#include "core/session/t4.h"
#include "core/support/files.h"

#include <fmt/core.h>

#include <set>

namespace jetdyno {

void requireSafeToWrite(const RunFiles& files, const std::vector<std::string>& inputs)
{
    const auto resolved = [](const std::string& path) {
        std::error_code ignored;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    };
    std::set<std::filesystem::path> taken;
    for (const std::string& path : inputs)
        taken.insert(resolved(path));
    for (const std::string& path :
         {files.session, files.output, files.trialsCsv, files.samplesCsv, files.t4, files.benchmarkJson}) {
        if (!path.empty() && !taken.insert(resolved(path)).second)
            throw InputError("'" + path +
                             "' is already an input or an output of this command, and would be overwritten");
    }

    for (const std::string& path : {files.trialsCsv, files.samplesCsv, files.t4, files.benchmarkJson}) {
        if (!path.empty())
            requireWritable(path);
    }
}

void writeRunFiles(const RunFiles& files, const Machine& machine, const TrialList& trials,
                   const SharedImage& lastOutput)
{
    std::vector<std::string> problems;
    const auto attempt = [&](const std::string& path, const auto& write) {
        try {
            if (!path.empty())
                write();
        } catch (const InputError& error) {
            problems.emplace_back(error.what());
        }
    };
    attempt(files.trialsCsv, [&] { writeFile(files.trialsCsv, trialsCsv(machine, numberFromOne(trials))); });
    attempt(files.samplesCsv, [&] { writeFile(files.samplesCsv, samplesCsv(numberFromOne(trials))); });
    attempt(files.t4, [&] { writeFile(files.t4, toT4(machine, trials)); });
    attempt(files.benchmarkJson, [&] { writeFile(files.benchmarkJson, toBenchmarkJson(machine, trials)); });
    attempt(files.output, [&] {
        if (lastOutput)
            writeImage(files.output, lastOutput->view());
        else
            fmt::print(stderr, "warning: '{}' was not written, because the last trial made no output\n", files.output);
    });
    if (!problems.empty())
        throw InputError(join(problems, "; "));
}

} // namespace jetdyno
