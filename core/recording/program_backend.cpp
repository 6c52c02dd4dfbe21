#include "core/recording/program_backend.h"

#include "core/recording/record_program.h"
#include "core/recording/replay_session.h"
#include "core/support/units.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

recorder::LaunchShape shapeFor(const ReplaySession& session, const Config& config)
{
    return shapeOf(session.launch().geometryOf(config));
}

/// As the user gave it, or as the buffer was allocated: in bytes, since an allocation does not say what a pixel is.
std::optional<BufferLayout> layoutIn(const ReplaySession& session)
{
    const recorder::Answer& own = session.own();
    std::optional<BufferLayout> layout = session.launch().package.layout;
    if (!layout && own.rows > 0 && own.rowBytes * own.rows <= mostMegapixels * 1'000'000)
        layout = BufferLayout{{static_cast<int>(own.rowBytes), static_cast<int>(own.rows), {}}};
    if (!layout)
        return std::nullopt;
    const ImageFormat& format = layout->format;
    layout->pitch = layout->pitch > 0 ? layout->pitch : std::max<std::size_t>(own.pitch, format.rowBytes());
    if (layout->pitch * static_cast<std::size_t>(format.height - 1) + format.rowBytes() > own.bufferBytes)
        throw InputError("the buffer that {} writes has {} bytes, which is too few for {}",
                         session.launch().package.kernel.name, formatCount(static_cast<double>(own.bufferBytes)),
                         describe(format));
    return layout;
}

SharedImage readImage(ReplaySession& session, const BufferLayout& layout, recorder::Verb verb)
{
    const std::size_t count = layout.pitch * static_cast<std::size_t>(layout.format.height);
    std::string bytes;
    session.ask({verb, {}, 0, 0, count}, &bytes);
    bytes.resize(count);
    return copyOf({layout.format, reinterpret_cast<const std::byte*>(bytes.data()), layout.pitch});
}

std::optional<Finding> judge(const recorder::Answer& checked, const recorder::Answer& own)
{
    const auto words = [](std::uint64_t count) { return formatCount(static_cast<double>(count)); };
    if (checked.strayWords > 0)
        return Finding{finding::outOfBounds,
                       fmt::format("with this launch the kernel writes {} words beyond a buffer's end, or in a buffer "
                                   "that the program's own launch leaves alone",
                                   words(checked.strayWords))};
    if (checked.isBeyondSpread == 0)
        return std::nullopt;
    return Finding{finding::wrongOutput,
                   fmt::format("this launch does not write what the program's own does: {} words of 4 bytes differ{}",
                               words(checked.differingWords),
                               own.spreadWords == 0
                                   ? ""
                                   : fmt::format(", by more or elsewhere than where its own runs differ in {}",
                                                 words(own.spreadWords)))};
}

class ReplayExecutor : public Executor {
public:
    ReplayExecutor(ReplaySession& session, const Config& config)
        : m_session(session), m_shape(shapeFor(session, config))
    {
    }

    std::byte* inputs() override { return nullptr; }
    std::byte* output() override { return nullptr; }
    void allocate() override {}
    void process(bool /*traced*/) override { sampleElsewhere(false); }
    std::optional<double> timeKernel(bool /*flushL2*/) override { return std::nullopt; }

    std::optional<Sample> sampleElsewhere(bool flushL2) override
    {
        const recorder::Answer answer = m_session.ask({recorder::Verb::Time, m_shape, 0, flushL2 ? 1U : 0U});
        Sample sample;
        sample.kernelMs = answer.kernelMs;
        sample.totalMs = sample.frameMs = answer.totalMs;
        sample.enqueueMs = answer.enqueueMs;
        sample.phases[Phase::Kernel] = PhaseSpan::between(0, answer.kernelMs);
        return sample;
    }

    std::optional<Finding> caveat() const override
    {
        const recorder::Answer& own = m_session.own();
        if (own.spreadWords > 0)
            return Finding{
                finding::doesNotRepeat,
                fmt::format("the program's own launch does not repeat: of the {} words that it writes, up to {} "
                            "differ between runs on the same data, so other launches are held to that spread",
                            formatCount(static_cast<double>(own.changedWords)),
                            formatCount(static_cast<double>(own.spreadWords)))};
        if (own.isUniform != 0)
            return Finding{finding::emptyCheck,
                           "on the program's data the kernel writes one value all over, so the "
                           "check shows that a launch writes all of it, and not that it reads the right places"};
        return std::nullopt;
    }

private:
    ReplaySession& m_session;
    recorder::LaunchShape m_shape;
};

class LocalPrograms : public ProgramBackend {
public:
    Recording record(const RecordRequest& request, const SensorSource& sensors, RunObserver& observer) override
    {
        release(observer);
        return recordProgram(request, sensors, observer);
    }

    void hold(const Config& config, RunObserver& observer) override
    {
        m_observer = &observer;
        m_hasFreshOutput = true;
        sessionFor(config);
    }

    void release(RunObserver& observer) override
    {
        if (m_session)
            m_session->release(observer);
        m_session.reset();
    }

    std::unique_ptr<OutputValidator> makeValidator(const Subject& /*subject*/,
                                                   const ValidationContext& /*context*/) override
    {
        return std::make_unique<Validator>(*this);
    }

    void describe(Machine& /*machine*/) const override {}
    void measureCeilings(Ceilings& /*ceilings*/) override {}
    MemoryNeed memoryNeed(const Subject& /*subject*/, const Config& /*config*/) const override { return {}; }
    void releaseBuffers() override {}

    CompiledKernel compile(const Subject& subject, const Config& config) override
    {
        KernelResources resources = recordedLaunchOf(config.source)->package.kernel.resources;
        resources.sharedBytes += subject.onGpu(config).mainLaunch().sharedBytes;
        return {resources, ""};
    }

    std::unique_ptr<Executor> open(const Subject& /*subject*/, const Config& config) override
    {
        return std::make_unique<ReplayExecutor>(sessionFor(config), config);
    }

private:
    class Validator : public OutputValidator {
    public:
        explicit Validator(LocalPrograms& programs) : m_programs(programs) {}

        Validation validateBeforeTiming(const Config& config, bool /*isTuning*/) override
        {
            return m_programs.check(config);
        }
        void poison(std::byte* /*output*/) const override {}
        /// A race may show only now and then, so each burst is followed by another check.
        Validation check(const Config& config, const std::byte* /*output*/, bool /*isFirst*/) override
        {
            return m_programs.check(config);
        }

    private:
        LocalPrograms& m_programs;
    };

    ReplaySession& sessionFor(const Config& config)
    {
        const SharedLaunch launch = recordedLaunchOf(config.source);
        const bool isSame = m_session && m_session->launch().revision == launch->revision;
        if (isSame && !m_session->isLost())
            return *m_session;
        release(*m_observer);
        m_observer->progressed(fmt::format("Running {} up to {}", launch->workload.name, launch->package.kernel.name),
                               0);
        m_session.emplace(launch, *m_observer);
        m_layout = layoutIn(*m_session);
        m_expected = m_layout ? readImage(*m_session, *m_layout, recorder::Verb::ReadExpected) : nullptr;
        return *m_session;
    }

    Validation check(const Config& config)
    {
        ReplaySession& session = sessionFor(config);
        const recorder::Answer checked = session.ask({recorder::Verb::Check, shapeFor(session, config)});
        Validation validation;
        const bool isOwn = session.launch().geometryOf(config) == session.launch().package.geometry;
        // The program's own launch is what right means.
        validation.failure = isOwn ? std::nullopt : judge(checked, session.own());
        if (m_layout && (validation.failure || std::exchange(m_hasFreshOutput, false))) {
            validation.output = {
                checked.differingWords == 0 ? m_expected : readImage(session, *m_layout, recorder::Verb::ReadChecked),
                m_expected, "The program's own launch"};
        }
        return validation;
    }

    /// Of the run that is underway.
    RunObserver* m_observer = nullptr;
    bool m_hasFreshOutput = false;
    std::optional<ReplaySession> m_session;
    std::optional<BufferLayout> m_layout;
    SharedImage m_expected;
};

} // namespace

std::unique_ptr<ProgramBackend> makeProgramBackend()
{
    return std::make_unique<LocalPrograms>();
}

} // namespace jetdyno
