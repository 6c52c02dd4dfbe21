#include "core/image_io/image_file.h"
#include "core/recording/sources.h"
#include "core/session/session.h"
#include "core/session/session_folder.h"
#include "core/session/winners.h"
#include "core/support/files.h"
#include "core/support/json_support.h"
#include "core/user_kernel/kernel_files.h"
#include "tests/support/fixtures.h"

#include <gmock/gmock.h>

namespace jetdyno::test {
namespace {

using testing::ElementsAre;

/// Works on a copy of the files that the first release wrote. They must open whole in every later one.
class FormatOne : public testing::Test {
protected:
    FormatOne()
    {
        std::filesystem::copy(TEST_FIXTURES "/format-1", m_folder / "", std::filesystem::copy_options::recursive);
    }

    /// Every value that `stored` has must be in `now`, which may have gained keys.
    static void expectKept(const Json& stored, const Json& now, const std::string& where)
    {
        if (stored.is_object() && now.is_object()) {
            for (const auto& [key, value] : stored.items()) {
                ASSERT_TRUE(now.contains(key)) << where << "/" << key;
                expectKept(value, now.at(key), fmt::format("{}/{}", where, key));
            }
        } else if (stored.is_array() && now.is_array()) {
            ASSERT_EQ(stored.size(), now.size()) << where;
            for (std::size_t index = 0; index < stored.size(); ++index)
                expectKept(stored[index], now[index], where);
        } else {
            EXPECT_EQ(stored, now) << where;
        }
    }

    static std::vector<Json> recordsOf(const std::string& path, const std::string& type)
    {
        std::vector<Json> records;
        for (const std::string& text : split(readFile(path), '\n')) {
            if (const Json record = Json::parse(text.empty() ? "{}" : text); record.value("type", "") == type)
                records.push_back(record.at(type == "jetdyno-session" ? "machine" : type));
        }
        return records;
    }

    TemporaryFolder m_folder;
    ScopedVariable m_data{"XDG_DATA_HOME", m_folder / "data"};
};

TEST_F(FormatOne, EachKindOfSessionOpensWithEveryValueThatItHolds)
{
    for (const std::string kind :
         {"run", "paced", "pipeline", "tuning", "kernel", "try", "diagnosis", "imported", "merged"}) {
        const std::string path = m_folder / (kind + ".jetdyno");
        const Session session = readSession(path);
        EXPECT_THAT(session.warnings, ElementsAre()) << kind;
        expectKept(recordsOf(path, "jetdyno-session").at(0), session.machine, kind);
        const std::vector<Json> stored = recordsOf(path, "trial");
        ASSERT_FALSE(stored.empty());
        EXPECT_EQ(session.trials.size(), stored.size()) << kind;
        for (const Json& trial : stored)
            expectKept(trial, trial.get<Trial>(), kind);
    }
}

TEST_F(FormatOne, ASessionFromARealGpuKeepsItsSamples)
{
    const Session session = readSession(m_folder / "h100.jetdyno");
    EXPECT_THAT(session.warnings, ElementsAre());
    EXPECT_EQ(session.machine.gpu->limits.name, "NVIDIA H100 80GB HBM3");
    ASSERT_EQ(session.trials.size(), 3U);
    EXPECT_EQ(describe(session.trials[2].config), "GPU tuned, streamed ×4, 256x1");
    for (const Json& stored : recordsOf(m_folder / "h100.jetdyno", "trial")) {
        const Trial& trial = session.trials.at(stored.at("rival").get<std::size_t>());
        EXPECT_EQ(Json(trial).at("samples"), stored.at("samples"));
        EXPECT_EQ(trial.summary[Metric::Total].median, stored.at("total_ms").at("median").get<double>());
    }
}

TEST_F(FormatOne, ATrialsSamplingIsInferredFromWhatItDid)
{
    const Trial paced = readSession(m_folder / "paced.jetdyno").trials.at(0);
    ASSERT_TRUE(paced.sampling.fps);
    EXPECT_TRUE(paced.sampling.isContinuous());
    EXPECT_FALSE(readSession(m_folder / "run.jetdyno").trials.at(0).sampling.isContinuous());
}

TEST_F(FormatOne, PendingPlansAreFoundWithTheirKernel)
{
    const std::string session = m_folder / "pending.jetdyno";
    // The list names the session by the absolute path that it had then.
    std::string list = readFile(m_folder / "data/jetdyno/pending.json");
    const std::string oldPath = Json::parse(list).at(0);
    m_folder.write("data/jetdyno/pending.json", list.replace(list.find(oldPath), oldPath.size(), session));

    std::vector<PendingPlan> pending = findPendingPlans();
    ASSERT_EQ(pending.size(), 2U);
    expectKept(recordsOf(session, "plan").front(), pending[0].plan, "run");
    expectKept(recordsOf(session, "plan").back(), pending[1].plan, "tuning");

    SourceVersion& source = pending[1].plan.selection.source;
    loadSource(source, readImage);
    EXPECT_EQ(userKernelOf(source)->revision, "96b6ae928e4ecc31");
    expectKept(Json::parse(readFile(m_folder / "data/jetdyno/kernels/96b6ae928e4ecc31.json")).at("binding"),
               userKernelOf(source)->binding(), "revision");
}

TEST_F(FormatOne, AKeptVersionHasTheArgumentsAndTheBlockThatItRanWith)
{
    Json kept = Json::parse(readFile(m_folder / "data/jetdyno/kernels/96b6ae928e4ecc31.json"));
    kept["binding"]["arguments"] = kept["binding"]["defines"] = Json::object();
    kept["binding"]["kernel"] = "scale";
    kept["text"] = R"(
        __global__ void scale(const float* frames, float* dst, int width, int height, float gain, int offset) {
            dst[blockIdx.y * width + threadIdx.x] = frames[0] * gain + offset; }
        void start(const float* a, float* b, int w, int h, int o) { scale<<<grid, dim3(32, 8)>>>(a, b, w, h, 0.5f, o); })";
    const SharedKernel old = unpackKernel(kept, nullptr);
    std::vector<std::string> arguments;
    for (const Argument& argument : old->arguments)
        arguments.push_back(argument.text);
    EXPECT_THAT(arguments, ElementsAre("in", "out", "width", "height", "0.5", "1"));
    EXPECT_EQ(toText(old->workload.defaultBlock), "32x8");

    const SharedKernel now = bindKernel({old->package.path, old->package.text, old->binding()});
    EXPECT_NE(now->revision, old->revision) << "or it would be kept in the other's place";
    EXPECT_TRUE(now->isGivenTheSameAs(*old)) << "so the winner of the one applies to the other";
    old->pack(kept);
    EXPECT_EQ(unpackKernel(kept, nullptr)->workDigest(), old->workDigest());
}

TEST_F(FormatOne, ABindingOpensAndIsWrittenBackTheSame)
{
    const std::string before = readFile(m_folder / "box_blur.cu.binding");
    const Binding binding = readBinding(m_folder / "box_blur.cu");
    EXPECT_EQ(binding.tolerance, "1");
    EXPECT_THAT(binding.defines.at("TILE_X"), ElementsAre("block.x"));
    writeBinding(m_folder / "box_blur.cu", binding);
    EXPECT_EQ(readFile(m_folder / "box_blur.cu.binding"), before);
}

TEST_F(FormatOne, WinnersAreRecalledForTheirWorkAndNoOther)
{
    const Session tuning = readSession(m_folder / "tuning.jetdyno");
    const Trial& tuned = tuning.trials.at(0);
    const auto remembered = recallWinners(tuned.config, tuned.inputs, tuning.machine);
    ASSERT_EQ(remembered.size(), 2U) << "one for each tuning, the latest first";
    ASSERT_EQ(remembered[0].configs.size(), 2U);
    EXPECT_EQ(describe(remembered[0].configs[1]), "GPU tuned, pinned, 64x1");

    const Trial kernel = readSession(m_folder / "kernel.jetdyno").trials.at(0);
    const auto ofKernel = recallWinners(kernel.config, kernel.inputs, tuning.machine);
    ASSERT_EQ(ofKernel.size(), 1U);
    EXPECT_EQ(toText(ofKernel[0].configs.at(0).block), "16x16");

    InputRecord larger = tuned.inputs;
    ++larger.format.width;
    EXPECT_TRUE(recallWinners(tuned.config, larger, tuning.machine).empty());
    Machine other = tuning.machine;
    other.gpu->limits.name = "another";
    EXPECT_TRUE(recallWinners(tuned.config, tuned.inputs, other).empty());
}

} // namespace
} // namespace jetdyno::test
