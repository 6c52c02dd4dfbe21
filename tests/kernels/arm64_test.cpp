#include "core/measure/self_test.h"
#include "core/remote/process_runner.h"
#include "core/support/programs.h"
#include "kernels/catalogue.h"

#include <gtest/gtest.h>

namespace jetdyno::test {
namespace {

/// QEMU_LD_PREFIX names the C library that it gets, which in CI is glibc 2.17.
TEST(Arm64Runner, PassesTheSelfTestUnderQemu)
{
    const std::string program = environmentValue("JETDYNO_TEST_ARM64_RUNNER");
    if (program.empty())
        GTEST_SKIP() << "JETDYNO_TEST_ARM64_RUNNER is not set";
    ProcessRunner runner({{findOnPath("qemu-aarch64"), program, "--serve"}, "qemu"}, std::nullopt);
    ASSERT_EQ(runner.machine().instructionSet, "neon");
    int passed = 0;
    for (const SelfTestCase& test : selfTestCases(builtInWorkloads())) {
        for (const Trial& trial : runSelfTestCase(test, runner, builtInWorkloads())) {
            EXPECT_EQ(trial.status(), "ok") << describeWorkload(trial.config) << " of " << describe(trial.inputs);
            ++passed;
        }
    }
    EXPECT_GT(passed, 100);
}

} // namespace
} // namespace jetdyno::test
