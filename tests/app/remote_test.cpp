#include "core/image_io/image_file.h"
#include "core/power/helper_client.h"
#include "core/session/session.h"
#include "core/support/child_process.h"
#include "core/support/files.h"
#include "tests/app/cli_driver.h"
#include "tests/boards/generated_board.h"
#include "tests/support/fixtures.h"
#include "tests/support/kernels.h"
#include "tests/support/ssh_server.h"

#include <gmock/gmock.h>

#include <future>

namespace jetdyno::test {
namespace {

using testing::HasSubstr;

class Remote : public testing::Test {
protected:
    void SetUp() override
    {
        if (!SshServer::isInstalled())
            GTEST_SKIP() << "OpenSSH's server or client is not installed";
    }

    /// Of the program that is about to start. The board has what the test has set up so far.
    static std::map<std::string, std::string> boardsEnvironment()
    {
        std::map<std::string, std::string> variables;
        for (const char* name :
             {"JETDYNO_SYSROOT", "JETDYNO_CUDA_DRIVER", "JETDYNO_NVRTC", "JETDYNO_NVML", "STAND_IN_BOARD"})
            variables[name] = environmentValue(name);
        return variables;
    }

    /// Runs the command, and cuts the link once the session has so many trials.
    ProcessResult cutAfter(const SshServer& server, std::size_t trials, const std::string& command) const
    {
        std::future<ProcessResult> result =
            std::async(std::launch::async, cli, line(command + " --host board --json --session " + session));
        while (result.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready &&
               (!std::filesystem::exists(session) || split(readFile(session), '\n').size() < 3 ||
                readSession(session).trials.size() < trials)) {
        }
        server.cutLinks();
        return result.get();
    }

    NoGpu noGpu;
    TemporaryFolder folder;
    ScopedVariable data{"XDG_DATA_HOME", folder / "data"};
    std::string session = folder / "s.jetdyno";
};

TEST_F(Remote, CopiesTheRunnerAndThenMeasuresThere)
{
    if (!findOnPath("jetdyno-runner").empty())
        GTEST_SKIP() << "jetdyno is installed, so the board has a runner already";
    const SshServer server(boardsEnvironment());
    EXPECT_THAT(cliJson(line("run mean --host board"), 2)["error"],
                HasSubstr("`jetdyno-cli connect board --install` copies one there"));
    cliJson(line("connect board --install"));
    EXPECT_TRUE(std::filesystem::exists(server.path(".local/lib/jetdyno/install-power-helper")));

    const std::string run = "run median --synthetic 301x77:rgb16 --samples 6 --save-output ";
    const Json remote = cliJson(line(run + folder / "there.png" + " --host board"));
    cliJson(line(run + folder / "here.png"));
    EXPECT_EQ(remote["trials"][0]["total_ms"]["samples"], 6);
    EXPECT_EQ(valuesOf<std::uint16_t>(*readImage(folder / "there.png")),
              valuesOf<std::uint16_t>(*readImage(folder / "here.png")));

    server.forgetHostKey();
    EXPECT_THAT(cliJson(line("info --host board"), 2)["error"], HasSubstr("Host key verification failed"));
}

TEST_F(Remote, RunsAKernelWithItsHeadersAndOutlivesItsFault)
{
    std::optional<StandIn> standIn("orin");
    const SshServer server(boardsEnvironment());
    standIn.reset();
    cliJson(line("connect board --install"));
    folder.write("include/pixel.h", "typedef unsigned char Pixel;\n");
    const std::string file =
        folder.write("k.cu", "#include <pixel.h>\n__global__ void k(Pixel* out, int n) {\n"
                             "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) out[i + FAR] = i; }");
    const Json result = cliJson(line("tune " + file + " -I " + folder / "include" +
                                     " -D FAR=0,99999999999999,00 --host board --synthetic 64x8 --samples 2"));
    EXPECT_EQ(result["machine"]["gpu"]["name"], "Stand-in orin");
    EXPECT_EQ(result["trials"][1]["failure"]["id"], "illegal-address");
    EXPECT_EQ(result["trials"][2]["status"], "ok");
}

TEST_F(Remote, DroppedLinkKeepsFinishedTrialsAndGivesTheBoardBack)
{
    const GeneratedBoard board("tx2");
    const SshServer server(boardsEnvironment());
    const std::map<std::string, std::string> before = board.settings();
    const std::string helper = environmentValue("JETDYNO_SYSROOT") + installedHelper;
    // From here on, only the far side of the link is a Jetson.
    const ScopedVariable notAJetson("JETDYNO_SYSROOT", "");
    EXPECT_THAT(cliJson(line("connect board --install"))["helper_command"],
                HasSubstr("ssh -t -o RemoteCommand=none board 'sudo sh "));
    const Json modes = cliJson(line("power list --host board"))["profiles"];
    const Json other =
        *std::find_if(modes.begin(), modes.end(), [](const Json& mode) { return mode["current"] == false; });
    const std::string run =
        "run mean --synthetic 64x64 --threads 1 --variant tuned,naive --duration 2 --lock-clocks --power " +
        other["id"].dump();
    EXPECT_THAT(cliJson(line(run + " --host board"), 2)["error"], HasSubstr("needs a one-time step"));
    std::filesystem::create_directories(std::filesystem::path(helper).parent_path());
    writeFile(helper, "");

    const ProcessResult result = cutAfter(server, 1, run);
    EXPECT_EQ(result.status, 1) << result.errors;
    const Json trials = Json::parse(result.output)["trials"];
    EXPECT_EQ(trials[0]["status"], "ok");
    EXPECT_EQ(trials[0]["conditions"]["power"]["name"], other["name"]);
    EXPECT_TRUE(trials[0]["conditions"]["seen"].contains("cpu_temperature_c"));
    EXPECT_EQ(trials[1]["failure"]["id"], "link-lost");
    EXPECT_TRUE(readSession(session).trials.at(0).hasTimes());
    board.waitForHelper();
    EXPECT_EQ(board.settings(), before);
}

TEST_F(Remote, TuningResumesAfterADroppedLink)
{
    const SshServer server(boardsEnvironment());
    cliJson(line("connect board --install"));
    const ProcessResult cut = cutAfter(server, 2, "tune mean --synthetic 64x64 --threads 1..6 --duration 0.4");
    const std::size_t kept = readSession(session).trials.size();
    if (cut.status != 0) {
        EXPECT_THAT(cut.errors,
                    testing::AllOf(HasSubstr("the link to board was lost"), HasSubstr("jetdyno-cli resume")));
        EXPECT_EQ(Json::parse(cut.output)["trials"].size(), kept);
        EXPECT_EQ(readSession(session).pending.at(0).host, "board");
        cliJson({"resume", session});
    }
    const std::vector<Trial> trials = readSession(session).trials;
    EXPECT_EQ(std::count_if(trials.begin(), trials.end(),
                            [](const Trial& trial) { return trial.hasTimes() && trial.tune && !trial.tune->isFinal; }),
              6);
    if (cut.status == 0)
        GTEST_SKIP() << "the cut fell between two points and was mended unnoticed, so nothing had to be resumed";
}

TEST_F(Remote, AHostWhoseConfigurationRunsCommandsCanBeUsed)
{
    const SshServer server(boardsEnvironment());
    server.configure("RemoteCommand tmux attach\nRequestTTY force\nPermitLocalCommand yes\nLocalCommand printf hello");
    cliJson(line("connect board --install"));
    EXPECT_EQ(cliJson(line("run mean --synthetic 64x8 --samples 2 --host board"))["trials"][0]["status"], "ok");
}

TEST_F(Remote, TheDocumentedGnuParallelRecipeSpreadsASweepOverBoards)
{
    const std::string parallel = findOnPath("parallel");
    if (parallel.empty() || findOnPath("rsync").empty())
        GTEST_SKIP() << "GNU parallel or rsync is not installed";
    const StandIn standIn("orin");
    const SshServer server(boardsEnvironment());
    std::filesystem::create_symlink(siblingProgram("jetdyno-cli"), server.path("bin/jetdyno-cli"));
    // rsync, which fetches the results, takes a greeting for a broken link.
    const std::string profile = readFile(server.path(".bashrc"));
    writeFile(server.path(".bashrc"), profile.substr(profile.find('\n')));
    const ScopedVariable home("PARALLEL_HOME", folder / "parallel");
    const ScopedVariable ssh("PARALLEL_SSH", "ssh -F " + environmentValue("JETDYNO_SSH_CONFIG"));
    const ProcessResult shards = runProcess(
        line(findOnPath("env") + " --chdir " + folder / "" + " " + parallel +
             " --sshlogin 1/orin1,1/orin2,1/orin3 --return shard{}.jetdyno jetdyno-cli tune median --synthetic 64x48 "
             "--on gpu"
             " --samples 3 --block 32..128x1..2 --budget all --shard {}/3 --session shard{}.jetdyno ::: 1 2 3"));
    ASSERT_EQ(shards.status, 0) << shards.errors;
    EXPECT_TRUE(std::filesystem::exists(server.path("shard3.jetdyno")));
    const Json merged = cliJson(
        {"merge", folder / "shard1.jetdyno", folder / "shard2.jetdyno", folder / "shard3.jetdyno", "-o", session});
    EXPECT_EQ(merged["trials"].size(), 6U);
    EXPECT_EQ(merged["best"]["status"], "ok");
}

} // namespace
} // namespace jetdyno::test
