#include "core/support/files.h"
#include "tests/app/cli_driver.h"

#include <gmock/gmock.h>

namespace jetdyno::test {
namespace {

using testing::HasSubstr;

class Installed : public testing::Test {
protected:
    void SetUp() override
    {
        const ProcessResult result = runProcess({CMAKE_PROGRAM, "--install", BUILD_FOLDER, "--prefix", m_prefix});
        ASSERT_EQ(result.status, 0) << result.errors;
    }

    std::vector<std::string> completionsOf(const Arguments& typed) const
    {
        const std::string script =
            m_folder.write("complete", R"(source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2))
            _jetdyno "$2" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}")");
        Arguments command{"bash", script, m_prefix + "/share/bash-completion/completions/jetdyno-cli",
                          m_prefix + "/bin/jetdyno-cli"};
        command.insert(command.end(), typed.begin(), typed.end());
        return words(runProcess(command).output);
    }

    TemporaryFolder m_folder;
    std::string m_prefix = m_folder / "a prefix";
    ScopedVariable m_data{"XDG_DATA_HOME", m_folder / "data"};
};

// One test, because two installations at once would write the same policy in the build folder.
TEST_F(Installed, ItRunsAndDescribesItself)
{
    const StandIn standIn("orin");
    const ProcessResult own =
        runProcess({m_prefix + "/bin/jetdyno-cli", "run", m_prefix + "/share/doc/jetdyno/examples/box_blur.cu",
                    "--synthetic", "64x48", "--samples", "3"});
    EXPECT_EQ(own.status, 0) << own.errors;

    const ProcessResult recorded =
        runProcess({m_prefix + "/bin/jetdyno-cli", "record", "--", siblingProgram("jetdyno-sample-program")});
    EXPECT_THAT(recorded.output, HasSubstr("invert")) << recorded.errors;

    const std::string helper = m_prefix + "/libexec/jetdyno/jetdyno-power-helper";
    EXPECT_TRUE(std::filesystem::exists(helper));
    EXPECT_THAT(readFile(m_prefix + "/share/polkit-1/actions/org.jetdyno.power.policy"), HasSubstr(">" + helper + "<"));

    const std::vector<std::string> commands = completionsOf({""});
    EXPECT_THAT(commands, testing::IsSupersetOf({"info", "run", "power"}));
    for (const std::string& command : commands)
        EXPECT_THAT(readFile(m_prefix + "/share/man/man1/jetdyno-cli.1"), HasSubstr(".TP\n.B " + command + "\n"));
    EXPECT_THAT(completionsOf({"run", "me"}), testing::ElementsAre("mean", "median"));
    EXPECT_THAT(completionsOf({"run", "mean", "--mem"}), testing::ElementsAre("--memory"));
    EXPECT_THAT(completionsOf({"run", "mean", "--on", ""}), testing::ElementsAre("cpu", "gpu"));
}

} // namespace
} // namespace jetdyno::test
