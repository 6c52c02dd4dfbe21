#include "core/launch/launch_check.h"

#include <gmock/gmock.h>

#include <random>

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

namespace jetdyno {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

LaunchCheck checkOnNano(const WorkShape& work, Dim3 block, std::optional<Dim3> grid, int registers = 32)
{
    return checkLaunch(work, block, grid, findDevicePreset("nano"), {registers, 0});
}

std::vector<std::string> idsOf(const LaunchCheck& check)
{
    std::vector<std::string> ids;
    for (const Finding& finding : check.findings)
        ids.push_back(finding.id);
    return ids;
}

TEST(LaunchCheck, ATwoDimensionalLaunchOverAnArray)
{
    const LaunchCheck check = checkOnNano({Indexing::Array, 5000}, {8, 16}, Dim3{625, 313});
    EXPECT_EQ(check.threads, 25'040'000);
    EXPECT_THAT(idsOf(check), ElementsAre("grid-oversized", "block-shape"));
}

TEST(LaunchCheck, SoundLaunchesHaveNoFindings)
{
    EXPECT_THAT(idsOf(checkOnNano({Indexing::Array, 5000}, {256, 1}, {})), IsEmpty());
    EXPECT_THAT(idsOf(checkOnNano({Indexing::Array, 256}, {256, 1}, Dim3{2, 1})), IsEmpty());
    EXPECT_THAT(idsOf(checkOnNano({Indexing::Rows, 1920, 1080}, {16, 16}, {})), IsEmpty());
    EXPECT_THAT(idsOf(checkOnNano({Indexing::GridStride, 1'000'000}, {256, 1}, Dim3{4, 1})), IsEmpty());
}

TEST(LaunchCheck, EnoughThreadsInTheWrongShapeDoNotCover)
{
    const LaunchCheck check = checkOnNano({Indexing::Rows, 64, 64}, {32, 8}, Dim3{100, 4});
    EXPECT_EQ(check.coverage, 0.5);
    EXPECT_THAT(idsOf(check), ElementsAre("grid-undersized"));
}

TEST(LaunchCheck, FlagsPartialWarpsAndNarrowBlocks)
{
    EXPECT_THAT(idsOf(checkOnNano({Indexing::Flat, 5000}, {100, 1}, {})), ElementsAre("block-shape"));
    EXPECT_THAT(idsOf(checkOnNano({Indexing::Rows, 640, 480}, {1, 256}, {})), ElementsAre("block-shape"));
}

TEST(LaunchCheck, SaysWhyALaunchIsIllegal)
{
    const WorkShape work{Indexing::Rows, 100, 100'000};
    EXPECT_THAT(*checkOnNano(work, {64, 32}, {}).illegalReason, HasSubstr("2048 threads"));
    EXPECT_THAT(*checkOnNano(work, {32, 1}, {}).illegalReason, HasSubstr("at most 65535"));
    EXPECT_THAT(*checkOnNano(work, {32, 32}, {}, 64).illegalReason, HasSubstr("512 threads fit"));
}

TEST(Geometry, AGridThatCoversTheWholeCoversEachPart)
{
    std::mt19937 random(3);
    const auto upTo = [&](int most) { return 1 + static_cast<int>(random() % most); };
    for (int round = 0; round < 2000; ++round) {
        const bool isRows = round % 2 == 0;
        const WorkShape whole{isRows ? Indexing::Rows : Indexing::Flat, upTo(5000), isRows ? upTo(500) : 1};
        WorkShape part = whole;
        (isRows ? part.rows : part.columns) = upTo(static_cast<int>(isRows ? whole.rows : whole.columns));
        const Dim3 block{upTo(32), upTo(8)};
        const Dim3 needed = coveringGrid(whole, block);
        const Dim3 grid{needed.x + upTo(3) - 1, needed.y + upTo(3) - 1};
        ASSERT_EQ(coveredItems(part, block, gridForPart(whole, part, block, grid)), part.items());
    }
}

TEST(Occupancy, AgreesWithNvidiasCalculatorOnEveryPreset)
{
#if !__has_include(<cuda_occupancy.h>)
    GTEST_SKIP() << "the CUDA toolkit's headers are not installed";
#else
    for (const auto& [id, limits] : devicePresets()) {
        cudaOccDeviceProp device;
        device.computeMajor = limits.computeMajor;
        device.computeMinor = limits.computeMinor;
        device.maxThreadsPerBlock = maxBlockThreads;
        device.maxThreadsPerMultiprocessor = limits.threadsPerSm;
        device.regsPerBlock = limits.registersPerBlock;
        device.regsPerMultiprocessor = limits.registersPerSm;
        device.warpSize = warpThreads;
        device.sharedMemPerBlock = device.sharedMemPerBlockOptin = limits.mostSharedPerBlock();
        device.sharedMemPerMultiprocessor = limits.sharedPerSm;
        device.numSms = limits.multiprocessors;
        device.reservedSharedMemPerBlock = limits.sharedReserved;
        const cudaOccDeviceState state;
        std::mt19937 random(5);
        for (int round = 0; round < 20000; ++round) {
            const auto threads = static_cast<int>(1 + random() % 1024);
            const KernelResources kernel{static_cast<int>(1 + random() % (round % 2 == 0 ? 255 : 48)),
                                         static_cast<int>(round % 3 == 0 ? random() % 52000 : 0)};
            cudaOccFuncAttributes function;
            function.maxThreadsPerBlock = maxBlockThreads;
            function.numRegs = kernel.registers;
            function.sharedSizeBytes = kernel.sharedBytes;
            cudaOccResult result{};
            const cudaOccError error =
                cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, threads, 0);
            // A toolkit from before Thor does not know it.
            if (error == CUDA_OCC_ERROR_UNKNOWN_DEVICE && id == "thor")
                break;
            ASSERT_EQ(error, CUDA_OCC_SUCCESS);
            ASSERT_EQ(computeOccupancy(limits, kernel, threads).blocksPerSm, result.activeBlocksPerMultiprocessor)
                << id << ", " << threads << " threads, " << kernel.registers << " registers, " << kernel.sharedBytes
                << " bytes";
        }
    }
#endif
}

} // namespace
} // namespace jetdyno
