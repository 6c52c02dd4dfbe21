// Programs that nvcc has built, on the machine's own GPU. A real runtime does not start on the stand-in.
#include "core/support/child_process.h"
#include "tests/app/cli_driver.h"
#include "tests/support/kernels.h"

#include <gmock/gmock.h>

namespace jetdyno::test {
namespace {

class BuiltProgram : public testing::Test {
protected:
    void SetUp() override
    {
        if (findToolkitProgram("nvcc").empty() || cli(line("check --items 32 --block 32 --gpu 0")).status != 0)
            GTEST_SKIP() << "there is no GPU, or no nvcc";
    }

    void build(const std::string& source, const std::string& option) const
    {
        const ProcessResult result = runProcess({findToolkitProgram("nvcc"), "-O2", "-g", "-arch=native", option,
                                                 copyKernel(m_folder, source), "-o", m_program});
        ASSERT_EQ(result.status, 0) << result.errors;
    }

    /// Every run of the program must print what it does alone.
    Json answer(const std::string& options, const std::string& argument) const
    {
        const std::string alone = trimmed(runProcess({m_program, argument}).output);
        const ProcessResult result = cli(line(options + " --json -- " + m_program + " " + argument));
        EXPECT_EQ(result.status, 0) << result.errors;
        for (const std::string& printed : split(result.errors, '\n'))
            EXPECT_TRUE(!startsWith(printed, "checksum") || printed == alone) << printed << " is not " << alone;
        return Json::parse(result.output);
    }

    TemporaryFolder m_folder;
    std::string m_program = m_folder / "program";
    ScopedVariable m_data{"XDG_DATA_HOME", m_folder / "data"};
};

TEST_F(BuiltProgram, AKernelWithATextureAStructureAndConstantsIsTunedByItsName)
{
    build("camera_loop.cu", "--cudart=shared");
    const Json tuning = answer("tune --kernel resize --time-limit 1", "20");
    EXPECT_EQ(tuning["trials"].at(0)["config"]["block"], "1x256");
    EXPECT_EQ(tuning["proofs"].at(0)["gain"]["verdict"], "faster");
    answer("run --kernel countBright --samples 5", "20");
}

TEST_F(BuiltProgram, EachMistakeIsTold)
{
    build("mistakes.cu", "--cudart=static");
    for (const auto& [mistake, id] : {std::pair("grid", "grid-oversized"),
                                      {"failed", "failed-launch"},
                                      {"tiny", "launch-bound"},
                                      {"sync", "sync-bound"}})
        EXPECT_EQ(answer("record", mistake)["findings"].at(0)["id"], id);
    EXPECT_EQ(answer("record", "threads")["kernels"].at(0)["launches"], 40);
    EXPECT_GT(answer("record", "graph")["gpu_ms"]["graphs"], 0);
    answer("run --kernel numbered --samples 5", "variable");
}

} // namespace
} // namespace jetdyno::test
