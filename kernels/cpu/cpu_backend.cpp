#include "kernels/cpu/cpu_backend.h"

#include "core/board/host_memory.h"
#include "core/support/clock.h"
#include "kernels/cpu/parallel.h"
#include "kernels/cpu/stage_clock.h"
#include "kernels/cpu/thread_placement.h"

#include <omp.h>

#include <cstring>
#include <numeric>

namespace jetdyno {
namespace {

class CpuExecutor : public Executor {
public:
    CpuExecutor(const Job& job, const Config& config, InstructionSet instructions, CpuBackend::Buffers& buffers)
        : m_job(job), m_variant(config.variant), m_target{config.threads, instructions, buffers.scratch.data()},
          m_placement(config.threads, config.cores), m_buffers(buffers), m_stagesMs(job.stages().size())
    {
        for (int index = 0; index < job.layout().inputCount; ++index)
            m_inputs.push_back(job.layout().inputView(buffers.inputs.data(), index));
    }

    std::byte* inputs() override { return m_buffers.inputs.data(); }
    std::byte* output() override { return m_buffers.output.data(); }

    void allocate() override
    {
        m_buffers.output = {};
        m_buffers.output = HostBuffer(m_job.layout().outputBytes());
    }

    std::vector<double> tracedStages() override { return m_stagesMs; }

    void process(bool /*traced*/) override
    {
        std::fill(m_stagesMs.begin(), m_stagesMs.end(), 0);
        const StageClock clock(m_stagesMs);
        m_job.runOnCpu(m_variant, m_target, m_inputs, m_job.layout().outputView(output()));
    }
    std::optional<double> timeKernel(bool /*flushL2*/) override { return std::nullopt; }
    CoreSet coresInUse() const override { return m_placement.coresInUse(); }

private:
    const Job& m_job;
    std::string m_variant;
    CpuTarget m_target;
    ThreadPlacement m_placement;
    CpuBackend::Buffers& m_buffers;
    std::vector<double> m_stagesMs;
    std::vector<ImageView> m_inputs;
};

/// In billions of operations a second. Contraction is off in this project, so each is an instruction of its own.
double measureArithmetic(const CpuTarget& target)
{
    constexpr int rounds = 500;
    // Enough for eight chains that do not wait for each other in the widest registers.
    constexpr std::size_t lanes = 128;
    const std::size_t items = std::size_t{256} * target.threads;
    double best = 0;
    for (int attempt = 0; attempt < 5; ++attempt) {
        const Stopwatch clock;
        forEachBand(target, items, 1, [](std::size_t begin, std::size_t end) {
            std::array<float, lanes> values{};
            std::iota(values.begin(), values.end(), static_cast<float>(begin));
            for (std::size_t round = 0; round < (end - begin) * rounds; ++round) {
                for (float& value : values)
                    value = value * 0.5F + 1;
            }
            [[maybe_unused]] const volatile float keepsTheLoop = std::accumulate(values.begin(), values.end(), 0.0F);
        });
        best = std::max(best, 2e-6 * static_cast<double>(items * rounds * lanes) / clock.elapsedMs());
    }
    return best;
}

} // namespace

void CpuBackend::describe(Machine& machine) const
{
    machine.instructionSet = nameOf(m_instructions);
}

void CpuBackend::measureCeilings(Ceilings& ceilings)
{
    // Large enough to fall out of the last-level cache.
    const std::size_t bytes = std::min<std::uint64_t>(128U << 20U, freeHostMemory() / 8 + 1);
    const HostBuffer from(bytes);
    const HostBuffer to(bytes);
    const CpuTarget target{m_cores, m_instructions};
    constexpr std::size_t grain = 1U << 16U;
    forEachBand(target, bytes, grain,
                [&](std::size_t begin, std::size_t end) { std::memset(from.data() + begin, 0x5A, end - begin); });

    std::vector<double> times;
    for (int round = 0; round < 15; ++round) {
        const Stopwatch clock;
        forEachBand(target, bytes, grain, [&](std::size_t begin, std::size_t end) {
            std::memcpy(to.data() + begin, from.data() + begin, end - begin);
        });
        times.push_back(clock.elapsedMs());
    }
    // The best round, since other programs can only slow one down.
    ceilings.hostCopy =
        gigabytesPerSecond(2.0 * static_cast<double>(bytes), *std::min_element(times.begin(), times.end()));
    ceilings.hostArithmetic = measureArithmetic(target);
}

MemoryNeed CpuBackend::memoryNeed(const Job& job, const Config& /*config*/) const
{
    return {static_cast<double>(job.layout().inputBytes() + job.layout().outputBytes() + job.cpuScratchBytes()), 0};
}

CompiledKernel CpuBackend::compile(const Job& /*job*/, const Config& config)
{
    // A trial must get the threads that it records.
    omp_set_dynamic(0);
    if (config.threads > omp_get_thread_limit())
        throw InputError("OMP_THREAD_LIMIT allows fewer than " + std::to_string(config.threads) + " threads");
    return {{}, nameOf(config.variant == naiveVariant ? supportedInstructionSets().front() : m_instructions)};
}

bool CpuBackend::holdsBuffersFor(const Job& job) const
{
    return m_buffers && m_buffers->layout == job.layout() && m_buffers->output.data() != nullptr &&
           m_buffers->scratch.size() >= job.cpuScratchBytes();
}

std::unique_ptr<Executor> CpuBackend::open(const Job& job, const Config& config)
{
    if (!holdsBuffersFor(job)) {
        releaseBuffers();
        const FrameLayout& layout = job.layout();
        m_buffers = {layout, HostBuffer(layout.inputBytes()), HostBuffer(layout.outputBytes()),
                     HostBuffer(job.cpuScratchBytes())};
    }
    return std::make_unique<CpuExecutor>(job, config, m_instructions, *m_buffers);
}

} // namespace jetdyno
