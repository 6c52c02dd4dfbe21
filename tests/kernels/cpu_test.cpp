#include "core/image/random_image.h"
#include "core/measure/self_test.h"
#include "kernels/catalogue.h"
#include "kernels/cpu/parallel.h"
#include "tests/support/fixtures.h"

#include <gmock/gmock.h>

#include <random>

namespace jetdyno::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::unique_ptr<Job> plan(const std::string& workload, const ImageSet& inputs, const Parameters& parameters)
{
    return findWorkload(builtInWorkloads(), workload).plan(inputs.record().format, inputs.record().count, parameters);
}

Image referenceOf(const std::string& workload, const ImageSet& inputs, const Parameters& parameters = {})
{
    const auto job = plan(workload, inputs, parameters);
    Image output(job->layout().output);
    job->computeReference(inputs.views(), output.mutableView(), job->allRows());
    return output;
}

void expectEveryPathRight(const std::string& workload, const ImageSet& inputs, const Parameters& parameters = {})
{
    const Image reference = referenceOf(workload, inputs, parameters);
    const auto job = plan(workload, inputs, parameters);
    const FrameLayout& layout = job->layout();
    const HostBuffer inputBuffer(layout.inputBytes());
    const HostBuffer outputBuffer(layout.outputBytes());
    std::vector<ImageView> views;
    for (int index = 0; index < layout.inputCount; ++index) {
        copyPixels(inputs.images[index]->view(), layout.inputView(inputBuffer.data(), index));
        views.push_back(layout.inputView(inputBuffer.data(), index));
    }
    const MutableImageView output = layout.outputView(outputBuffer.data());
    for (const InstructionSet instructions : supportedInstructionSets()) {
        for (const char* variant : {naiveVariant, tunedVariant}) {
            poison(reference.view(), output);
            job->runOnCpu(variant, {2, instructions}, views, output);
            EXPECT_EQ(compareImages(output, reference.view()).pixels, 0U)
                << workload << " " << describeParameters(parameters) << " " << variant << " " << nameOf(instructions)
                << " " << describe(inputs.record());
        }
    }
}

TEST(Reference, MeanRoundsDown)
{
    const ImageFormat format{3, 1, gray8};
    const ImageSet inputs{{},
                          {imageOf<std::uint8_t>(format, {255, 0, 1}), imageOf<std::uint8_t>(format, {255, 1, 2}),
                           imageOf<std::uint8_t>(format, {254, 1, 6})}};
    EXPECT_THAT(valuesOf<std::uint8_t>(referenceOf("mean", inputs)), ElementsAre(254, 0, 3));
}

TEST(Reference, IntensityFollowsEachFormula)
{
    const ImageSet input{{}, {imageOf<std::uint8_t>({4, 1, rgb8}, {255, 0, 0, 0, 255, 0, 0, 0, 254, 255, 255, 255})}};
    EXPECT_THAT(valuesOf<std::uint8_t>(referenceOf("intensity", input)), ElementsAre(85, 85, 84, 255));
    EXPECT_THAT(valuesOf<std::uint8_t>(referenceOf("intensity", input, {{"formula", "luma"}})),
                ElementsAre(76, 150, 29, 255));
    EXPECT_THAT(valuesOf<std::uint16_t>(referenceOf("intensity", input, {{"formula", "sum"}})),
                ElementsAre(255, 255, 254, 765));
}

TEST(Reference, MedianReplicatesTheBorder)
{
    const ImageSet input{{}, {imageOf<std::uint8_t>({3, 3, gray8}, {1, 2, 3, 4, 200, 6, 7, 8, 9})}};
    EXPECT_THAT(valuesOf<std::uint8_t>(referenceOf("median", input)), ElementsAre(2, 3, 3, 4, 6, 6, 7, 8, 9));
}

TEST(Workloads, SayWhatTheyCannotTake)
{
    const auto why = [](const char* workload, PixelType pixel, int count, const Parameters& parameters = {}) {
        return inputErrorOf([&] { findWorkload(builtInWorkloads(), workload).plan({4, 4, pixel}, count, parameters); });
    };
    EXPECT_THAT(why("mean", gray8, 1), HasSubstr("2 to 256 images"));
    EXPECT_THAT(why("mean", gray8, 257), HasSubstr("but got 257"));
    EXPECT_THAT(why("intensity", gray8, 1), HasSubstr("needs a colour image"));
    EXPECT_THAT(why("intensity", {3, Depth::U16}, 1, {{"formula", "sum"}}), HasSubstr("does not fit in 16 bits"));
    EXPECT_THAT(why("intensity", rgb8, 1, {{"formula", "x"}}), HasSubstr("choose from mean, sum, luma"));
    EXPECT_THAT(why("median", gray8, 1, {{"radius", "1"}}), HasSubstr("unknown median parameter 'radius'"));
    EXPECT_THAT(why("median", {1, Depth::F32}, 1), HasSubstr("8-bit and 16-bit"));
}

TEST(CpuPaths, MatchTheReferenceAtRandomSizes)
{
    std::mt19937 random(11);
    for (SelfTestCase test : selfTestCases(builtInWorkloads())) {
        expectEveryPathRight(test.workload->name, randomImages(test.format, test.count, 1), test.parameters);
        // Wide enough to span several of the median's column blocks, or just one pixel wide.
        const bool isWide = random() % 2 == 0;
        test.format.width = isWide ? 1 + static_cast<int>(random() % 9000) : 1;
        test.format.height = 1 + static_cast<int>(random() % (isWide ? 3 : 300));
        expectEveryPathRight(test.workload->name, randomImages(test.format, test.count, 2), test.parameters);
    }
}

/// A wrong reciprocal shows first at the largest sums, on either side of a multiple of the count.
template <class Element>
void expectMeanRightNearWhite(Depth depth, int count)
{
    const Element white = std::numeric_limits<Element>::max();
    ImageSet inputs;
    for (int frame = 0; frame < count; ++frame) {
        std::vector<Element> values(count + 1);
        for (int pixel = 0; pixel <= count; ++pixel)
            values[pixel] = pixel > frame ? white - 1 : white;
        inputs.images.push_back(imageOf({count + 1, 1, {1, depth}}, values));
    }
    expectEveryPathRight("mean", inputs);
}

TEST(CpuPaths, MeanDividesExactlyForEveryCount)
{
    for (int count = 2; count <= 256; ++count) {
        expectMeanRightNearWhite<std::uint8_t>(Depth::U8, count);
        expectMeanRightNearWhite<std::uint16_t>(Depth::U16, count);
    }
    for (const Depth depth : allValues<Depth>())
        expectEveryPathRight("mean", randomImages({9001, 5, {1, depth}}, 11, 1));
}

} // namespace
} // namespace jetdyno::test
