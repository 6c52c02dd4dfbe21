#include "app/run_outputs.h"

#include "core/image/image_file.h"
#include "core/image/image_loading.h"
#include "core/own/kernel_files.h"
#include "core/own/user_kernel.h"
#include "core/project/cuda_project.h"
#include "core/project/project_folder.h"
#include "core/report/benchmark_json.h"
#include "core/report/csv.h"
#include "core/session/overwrite_guard.h"
#include "core/session/t4.h"
#include "core/support/files.h"
#include "kernels/catalogue.h"

#include <fmt/core.h>

#include <set>

namespace jetdyno {
namespace {

SharedImage maskOfDifferences(const Image& output, const Image& other)
{
    auto mask = std::make_shared<Image>(ImageFormat{output.format().width, output.format().height, {}});
    for (int y = 0; y < mask->format().height; ++y) {
        for (int x = 0; x < mask->format().width; ++x)
            mask->mutableView().row<std::uint8_t>(y)[x] = differenceAt(output.view(), other.view(), x, y) > 0 ? 255 : 0;
    }
    return mask;
}

void writeProject(const std::string& folder, const Machine& machine, const TrialList& trials)
{
    Trial trial = trialToExport(trials);
    attachKernel(trial.config.own);
    writeCudaProject(folder, trial, loadImages(trial.inputs.source), machine, builtInWorkloads());
    fmt::print(stderr, "'{}' holds a project for {}.\n", folder, describe(trial.config));
}

} // namespace

void requireSafeToWrite(const RunFiles& files, const std::vector<std::string>& inputs)
{
    const auto resolved = [](const std::string& path) {
        std::error_code ignored;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    };
    std::set<std::filesystem::path> taken;
    for (const std::string& path : inputs)
        taken.insert(resolved(fileOfImage(path)));
    for (const std::string& path : {files.session, files.output, files.trialsCsv, files.samplesCsv, files.t4,
                                    files.benchmarkJson, files.difference, files.report}) {
        if (namesKernelFile(path) ||
            mentions({".binding", ".cuh", ".h", ".hpp"}, std::filesystem::path(path).extension().string()))
            throw InputError("'" + path + "' is named like source code or a binding, which results never overwrite");
        if (!path.empty() && !taken.insert(resolved(path)).second)
            throw InputError("'" + path +
                             "' is already an input or an output of this command, and would be overwritten");
    }

    for (const std::string& path : {files.trialsCsv, files.samplesCsv, files.t4, files.benchmarkJson, files.report}) {
        // As `--csv *.png` would.
        if (hasImageContent(path))
            throw InputError("'" + path + "' is an image, which results never overwrite; choose another name");
        if (!path.empty())
            requireWritable(path);
    }
    for (const auto& [option, path] : files.exports()) {
        requireReplaceable(path);
        if (holdsSession(path))
            throw InputError("'" + path + "' is a session, which an export never overwrites; choose another name");
    }
    if (!files.report.empty())
        reportTypeOf(files.report);
    if (!files.project.empty())
        requireProjectFolder(files.project);
    if (!files.difference.empty())
        requireWritableImage(files.difference, {});
}

void writeRunFiles(const RunFiles& files, const Machine& machine, const TrialList& trials,
                   const SharedImage& lastOutput, const SharedImage& heldAgainst)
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
    attempt(files.difference, [&] {
        if (lastOutput && heldAgainst)
            writeImage(files.difference, maskOfDifferences(*lastOutput, *heldAgainst)->view());
        else
            fmt::print(stderr,
                       "warning: '{}' was not written, because the last trial's output was held against no image\n",
                       files.difference);
    });
    attempt(files.report, [&] {
        Session session{machine, {}, {}, {}};
        for (const Trial* trial : trials)
            session.trials.push_back(*trial);
        // For the command that repeats a tuning.
        if (isRegularFile(files.session))
            session.ended = readSession(files.session, SessionPart::Plans).ended;
        writeFile(files.report,
                  publish(std::move(session), reportTypeOf(files.report), {files.included}, builtInWorkloads()));
    });
    attempt(files.project, [&] { writeProject(files.project, machine, trials); });
    if (!problems.empty())
        throw InputError(join(problems, "; "));
}

} // namespace jetdyno
