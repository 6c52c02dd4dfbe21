// What recording costs, and how true its times are: jetdyno-record-bench PROGRAM
// PROGRAM is timed_frames.cu, built with `nvcc -O2 -std=c++17 -arch=native`.
#include "core/recording/profile.h"
#include "core/recording/record_program.h"
#include "core/session/session.h"
#include "core/support/child_process.h"
#include "core/support/units.h"
#include "tests/support/process.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

struct OutputKeeper : RunObserver {
    void programPrinted(const std::string& text) override { output += text; }

    std::string output;
};

/// By the kernel's symbol.
std::map<std::string, std::vector<double>> timesOfNcu(const std::string& program)
{
    const test::ProcessResult result = test::runProcess(
        {findToolkitProgram("ncu"), "--clock-control", "none", "--cache-control", "none", "--csv", "--print-units",
         "base", "--print-kernel-base", "mangled", "--metrics", "gpu__time_duration.sum", program, "kernels"});
    std::map<std::string, std::vector<double>> times;
    for (const std::string& line : split(result.output, '\n')) {
        if (const std::vector<std::string> parts = split(line, '"'); contains(line, "gpu__time_duration.sum"))
            times[parts.at(9)].push_back(parseNumber(join(split(parts.at(parts.size() - 2), ','), "")).value_or(0) /
                                         1e6);
    }
    if (times.empty())
        throw std::runtime_error("ncu gave no durations: " + result.output.substr(0, 1000) + result.errors);
    return times;
}

void compareKernelTimes(const std::string& program)
{
    OutputKeeper quiet;
    const Recording recording = recordProgram({{{program, "kernels"}}}, {}, quiet);
    const auto theirs = timesOfNcu(program);
    fmt::print("| Kernel | Recorded, µs | ncu, µs | Within 3% and 3 µs |\n|---|---|---|---|\n");
    for (const KernelProfile& kernel : profileOf(recording).kernels) {
        const RecordedKernel& named = recording.kernels[static_cast<std::size_t>(kernel.kernel)];
        const double ms = median(theirs.at(named.symbol));
        fmt::print("| {} | {:.1f} | {:.1f} | {} |\n", named.name, 1e3 * kernel.times.median, 1e3 * ms,
                   std::abs(kernel.times.median - ms) <= 0.03 * ms + 0.003 ? "yes" : "no");
    }
}

/// By the program's own clock, in runs that take turns.
void compareFrames(const std::string& program)
{
    std::vector<double> alone;
    std::vector<double> recorded;
    for (int round = 0; round < 3; ++round) {
        alone.push_back(std::stod(test::runProcess({program, "frames"}).output));
        OutputKeeper keeper;
        recordProgram({{{program, "frames"}}}, {}, keeper);
        recorded.push_back(std::stod(keeper.output));
    }
    fmt::print("\nA frame of 7 kernels and 2 copies takes {:.4f} ms alone and {:.4f} ms recorded: {:+.1f}%.\n",
               median(alone), median(recorded), 100 * (median(recorded) / median(alone) - 1));
}

void measureSize(const std::string& program, int calls)
{
    OutputKeeper quiet;
    const ScratchFolder folder;
    appendRecording(folder / "long.jetdyno", {}, recordProgram({{{program, std::to_string(calls)}}}, {}, quiet));
    const Stopwatch clock;
    const Session session = readSession(folder / "long.jetdyno");
    const Profile profile = profileOf(*session.recordings.at(0));
    fmt::print("{} calls: {} are kept, in {} frames and a session of {}, which opens in {}.\n", formatCount(calls),
               formatCount(static_cast<double>(session.recordings[0]->calls.size())),
               formatCount(static_cast<double>(profile.frames.count())),
               formatBytes(static_cast<double>(std::filesystem::file_size(folder / "long.jetdyno"))),
               formatDuration(clock.elapsedMs()));
}

} // namespace
} // namespace jetdyno

int main(int argc, char** argv)
{
    const std::string program = argc > 1 ? argv[1] : "";
    jetdyno::compareKernelTimes(program);
    jetdyno::compareFrames(program);
    for (const int calls : {1'000'000, 1'500'000})
        jetdyno::measureSize(program, calls);
}
