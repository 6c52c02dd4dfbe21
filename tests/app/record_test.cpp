#include "core/recording/program_file.h"
#include "core/session/session.h"
#include "core/support/child_process.h"
#include "tests/app/sample_program.h"
#include "tests/boards/generated_board.h"
#include "tests/support/ssh_server.h"

#include <csignal>

namespace jetdyno::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

using Record = SampleProgram;

TEST_F(Record, SeesEveryWayToTheDriver)
{
    const std::string checksum = alone("").output;
    for (const char* route : {"link", "dlsym", "lookup", "lookup-per-thread"}) {
        const Json recorded =
            answer(fmt::format("record --calls-csv {}.csv", route), fmt::format("route={} launches=2", route));
        EXPECT_THAT(recorded["printed"], HasSubstr(checksum)) << route;
        EXPECT_EQ(recorded["frames"], 4) << route;
        EXPECT_EQ(recorded["notes"], Json::array()) << route;
        const Json& kernel = recorded["kernels"].at(0);
        EXPECT_EQ(kernel["name"], "invert");
        EXPECT_EQ(kernel["launches"], 12) << route;
        EXPECT_EQ(kernel["block"], "16x8");
        EXPECT_EQ(kernel["grid"], "4x5");
        EXPECT_EQ(kernel["kernel_ms"]["samples"], 8) << route;
        EXPECT_THAT(kernel["file"], testing::EndsWith("sample_program.cpp"));
    }
    EXPECT_THAT(readFile("lookup.csv"), HasSubstr("thread 1,default stream,launch,cuLaunchKernel,invert,"));
    EXPECT_THAT(readFile("lookup-per-thread.csv"), HasSubstr("thread 1,stream 1,launch,"));
    EXPECT_THAT(readFile("link.csv"), HasSubstr(",2560,upload,pageable,"));
}

TEST_F(Record, LeavesTheProgramAsItIs)
{
    std::filesystem::create_directory("else where");
    const std::string word = "$(touch x); `y` * --json";
    Arguments command{"record",  "--folder",     "else where", "--env", "SAMPLE_WORD=a b", "--",
                      program(), "echo=" + word, "--json",     "next",  "status=7"};
    const ProcessResult result = cli(command);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, testing::StartsWith(word + " a b \"else where\"\nnext is right\n" + alone("").output));
    EXPECT_THAT(result.output, HasSubstr("It exited with status 7."));

    m_folder.write("input", "typed\n");
    const ProcessResult piped = runProcess(
        {"sh", "-c", R"(exec "$0" run --samples 2 -- "$1" input <input)", siblingProgram("jetdyno-cli"), program()});
    EXPECT_THAT(piped.output, testing::ContainsRegex("^typed\nchecksum [0-9a-f]+\ntyped\nchecksum"))
        << "each run gets the input";

    const ProcessResult needs = runProcess({"ldd", recorderPath()});
    for (const char* library : {"libstdc++", "libgcc", "libfmt"})
        EXPECT_THAT(needs.output, Not(HasSubstr(library)));
}

TEST_F(Record, LeavesALibraryItsOwnSymbolsOfTheDriversNames)
{
    const Arguments host{siblingProgram("jetdyno-plug-in-host"), siblingProgram("libjetdyno-plug-in.so")};
    ASSERT_EQ(runProcess(host).status, 42);
    const ProcessResult result = cli({"record", "--json", "--", host[0], host[1]});
    EXPECT_EQ(Json::parse(result.output)["exit_status"], 42) << result.errors;
}

TEST_F(Record, FollowsChildProcessesThreadsAndGraphs)
{
    const std::string script =
        m_folder.write("both", fmt::format("#!/bin/sh\n'{0}' fork thread\n'{0}' kernel=fill graph\n", program()));
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    const ProcessResult result = cli(line("record --json --session s.jetdyno -- ./both"));
    const Json recorded = Json::parse(result.output);
    EXPECT_EQ(recorded["kernels"].at(0)["launches"], 12);
    EXPECT_EQ(recorded["kernels"].at(1)["kernel_ms"], Json());
    EXPECT_THAT(recorded["notes"].at(0), HasSubstr("6 launches of graphs are timed whole"));
    const SharedRecording recording = readSession("s.jetdyno").recordings.at(0);
    EXPECT_EQ(recording->threads.size(), 5);
    EXPECT_EQ(recording->threadName(3), "thread 2 of process 2");
}

TEST_F(Record, KeepsWhatCameBeforeACrashAStopOrAHang)
{
    const Json crashed = answer("record", "crash");
    EXPECT_EQ(crashed["exit_status"], 128 + SIGKILL);
    EXPECT_EQ(crashed["kernels"].at(0)["launches"], 6);
    EXPECT_THAT(crashed["notes"].at(0), HasSubstr("ended by signal 9"));

    const Json hung = answer("record --duration 3", "hang");
    EXPECT_EQ(hung["stopped"], true);
    EXPECT_THAT(hung["notes"].at(0), HasSubstr("It had hung in cuEventSynchronize"));

    for (const int number : {SIGINT, SIGTERM}) {
        const std::string mark = fmt::format("ready{}", number);
        Arguments command = on(fmt::format("record --session {}.jetdyno", mark), "frames=endless ready=" + mark);
        command.insert(command.begin(), siblingProgram("jetdyno-cli"));
        ChildProcess running(command, ChildProcess::Role::UsersTool);
        while (!isRegularFile(mark) && !running.waitForExit(afterSeconds(0.02))) {
        }
        running.signal(number);
        EXPECT_EQ(running.waitForExit(afterSeconds(30)), 0);
        const SharedRecording recording = readSession(mark + ".jetdyno").recordings.at(0);
        EXPECT_GE(recording->kernels.at(0).launches, 6);
        EXPECT_EQ(recording->exitStatus, 128 + SIGINT);
    }
}

TEST_F(Record, StaysBoundedHoweverLongItRuns)
{
    const Json recorded =
        answer("record --session long.jetdyno", "kernel=nothing size=1x1 block=1x1 launches=2000 frames=560");
    EXPECT_EQ(recorded["kernels"].at(0)["launches"], 1'120'000);
    EXPECT_THAT(recorded["notes"], Contains(HasSubstr("first 50,000 calls and its last 1,000,000")));
    EXPECT_NEAR(recorded["frames"].get<double>(), 1e6 / 2002, 2);
    EXPECT_LT(std::filesystem::file_size("long.jetdyno"), 100'000'000);
}

TEST_F(Record, NamesWhatIsWrongWithAProgram)
{
    const auto refusalOf = [](const std::string& words) {
        return Json::parse(cli(line("record --json " + words)).output).value("error", "");
    };
    const auto build = [&](const std::string& name, const char* option) {
        return runProcess({"cc", m_folder.write(name + ".c", "int main() { return 3; }"), option, "-o", name}).status ==
               0;
    };
    EXPECT_THAT(refusalOf(""), HasSubstr("name the program"));
    EXPECT_THAT(refusalOf("-- ./nothing"), HasSubstr("there is no program './nothing'"));
    EXPECT_THAT(cli(line("run -- sgm")).errors, HasSubstr("there is no program 'sgm'")) << "it is no workload here";
    EXPECT_THAT(refusalOf("--folder nowhere -- true"), HasSubstr("there is no folder"));
    ASSERT_TRUE(build("plain", "-O0") && build("static", "-static") && build("setuid", "-O0"));
    std::filesystem::permissions("setuid", std::filesystem::perms::set_uid, std::filesystem::perm_options::add);
    EXPECT_THAT(refusalOf("-- plain"), HasSubstr("write ./plain"));
    EXPECT_THAT(refusalOf("-- ./plain"), HasSubstr("'./plain' never used CUDA; it exited with status 3"));
    EXPECT_THAT(refusalOf("-- ./plain.c"), HasSubstr("not executable"));
    EXPECT_THAT(refusalOf("-- ./static"), HasSubstr("statically linked"));
    EXPECT_THAT(refusalOf("-- ./setuid"), HasSubstr("is setuid"));
    EXPECT_THAT(refusalOf("--duration 0.2 -- sleep 100"), HasSubstr("never used CUDA in the"));
    EXPECT_THAT(refusalOf("--trace plain --force -- ./plain"), HasSubstr("is already an input"));
    std::filesystem::permissions(m_folder.write("text", "touch ran"), std::filesystem::perms::owner_all);
    EXPECT_THAT(refusalOf("-- ./text"), HasSubstr("neither a program nor a script"));
    EXPECT_FALSE(isRegularFile("ran")) << "no shell may take it";
}

TEST_F(Record, TellsOfAFailedLaunchAndOfAGridTooLargeFirst)
{
    const Json failed = answer("record", "block=64x64")["findings"].at(0);
    EXPECT_EQ(failed["id"], "failed-launch");
    EXPECT_THAT(failed["message"], HasSubstr("a block may have at most 1024"));
    EXPECT_GT(failed["line"], 0);
    for (const char* board : {"orin", "nano"}) {
        const ScopedVariable other("STAND_IN_BOARD", board);
        EXPECT_EQ(
            answer("record", "kernel=firstRow size=5000x1 block=8x16 grid=625x313 frames=1")["findings"].at(0)["id"],
            "grid-oversized");
    }
    EXPECT_THAT(idsOf(answer("record", "size=1024x512 frames=3")["findings"]), Not(Contains("grid-oversized")));
}

TEST_F(Record, IsStoredComparedReportedAndExported)
{
    const std::string exports = " --csv k.csv --calls-csv c.csv --trace t.json --report r.html";
    answer("record --session a.jetdyno" + exports, "echo=hunter2 frames=20");
    answer("record --session b.jetdyno" + exports, "size=640x400 frames=20");
    json("export a.jetdyno" + exports);
    for (const char* name : {"k.csv", "c.csv", "t.json", "r.html"}) {
        EXPECT_THAT(readFile(name), HasSubstr("invert")) << name;
        EXPECT_THAT(readFile(name), Not(HasSubstr("hunter2"))) << name;
        EXPECT_THAT(readFile(name), Not(HasSubstr("tests/programs"))) << name;
    }
    for (int round = 0; round < 2; ++round)
        json("report a.jetdyno -o r.md --with command");
    EXPECT_THAT(readFile("r.md"), HasSubstr("echo=hunter2"));
    m_folder.write("mine.json", "{}");
    EXPECT_THAT(refusal("export a.jetdyno --trace mine.json"), HasSubstr("not a trace that jetdyno wrote"));

    EXPECT_EQ(json("compare a.jetdyno b.jetdyno --fail-above 5%", 1)["recordings"].at(0)["verdict"], "slower");
    json("merge b.jetdyno a.jetdyno a.jetdyno -o both.jetdyno");
    EXPECT_EQ(readSession("both.jetdyno").recordings.size(), 2);
    EXPECT_EQ(json("compare both.jetdyno both.jetdyno --fail-above 5%")["recordings"].at(0)["verdict"], "faster");
}

TEST_F(Record, RunsInAPowerProfileWithTheSensorsBesideIt)
{
    const GeneratedBoard board("orin_nano_super");
    const auto found = board.settings();
    answer("record --lock-clocks --duration 1 --session s.jetdyno", "frames=endless");
    EXPECT_EQ(board.settings(), found);
    const SharedRecording recording = readSession("s.jetdyno").recordings.at(0);
    EXPECT_EQ(recording->power.clocksLocked, true);
    EXPECT_EQ(recording->readings.at(0).values.count({Quantity::GpuClock}), 1);

    const Json tried = answer("diagnose --try clocks-unlocked", "size=320x200 frames=200")["proofs"].at(0);
    EXPECT_EQ(tried["change"], "locked clocks");
    EXPECT_EQ(tried["gain"]["measure"], "a frame");
    EXPECT_EQ(board.settings(), found);
}

TEST_F(Record, WorksOnARemoteBoard)
{
    if (!SshServer::isInstalled())
        GTEST_SKIP() << "OpenSSH's server or client is not installed";
    std::map<std::string, std::string> variables;
    for (const char* name :
         {"JETDYNO_CUDA_DRIVER", "JETDYNO_NVRTC", "JETDYNO_NVML", "STAND_IN_BOARD", "XDG_CACHE_HOME"})
        variables[name] = environmentValue(name);
    const std::string checksum = alone("kernel=inPlace").output;
    const SshServer server(variables);
    const NoGpu noGpu;
    json("connect board --install");
    const Json recorded = answer("record --host board", "kernel=inPlace echo=$HOME;x");
    EXPECT_THAT(recorded["printed"], HasSubstr("$HOME;x  \"home\"\n" + checksum));
    EXPECT_EQ(recorded["kernels"].at(0)["launches"], 6);
    EXPECT_EQ(answer("record --host board --duration 0.5", "frames=endless")["stopped"], true);
    const Json replayed = answer("run --host board --samples 2 --block 32x4", "kernel=inPlace");
    EXPECT_EQ(replayed["trials"].at(0)["status"], "ok");
    EXPECT_THAT(replayed["printed"], testing::EndsWith(checksum));
}

} // namespace
} // namespace jetdyno::test
