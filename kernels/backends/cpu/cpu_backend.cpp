#include "kernels/backends/cpu/cpu_backend.h"

#include "kernels/backends/cpu/fused_multiply_add.h"
#include "kernels/backends/cpu/parallel.h"
#include "kernels/backends/cpu/stage_clock.h"
#include "kernels/backends/cpu/thread_placement.h"

#include <omp.h>

#include <limits>
#include <numeric>

namespace jetdyno {
namespace {

/// Fresh memory costs little until it is first written. Left to the kernel, that cost would count as computing.
void bringPagesIn(const CpuTarget& target, const HostBuffer& buffer)
{
    constexpr std::size_t smallestPage = 4096;
    forEachBand(target, buffer.size() / smallestPage, 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t page = begin; page < end; ++page)
            buffer.data()[page * smallestPage] = {};
    });
}

class CpuExecutor : public Executor {
public:
    CpuExecutor(const Subject& subject, const Config& config, InstructionSet instructions, CpuBackend::Buffers& buffers)
        : m_outputBytes(subject.frameLayout().outputBytes),
          m_code(subject.onCpu(config.variant)), m_target{config.threads, instructions, buffers.scratch.data()},
          m_placement(config.threads, config.cores), m_buffers(buffers),
          m_stagesMs(subject.stagesOn(Processor::Cpu).size())
    {
        if (m_code.useThreads)
            m_code.useThreads(config.threads);
    }

    std::byte* inputs() override { return m_buffers.inputs.data(); }
    std::byte* output() override { return m_buffers.output.data(); }

    void allocate() override
    {
        m_buffers.output = {};
        m_buffers.scratch = {};
        m_buffers.output = HostBuffer(m_outputBytes);
        m_buffers.scratch = HostBuffer(m_code.scratchBytes);
        m_target.scratch = m_buffers.scratch.data();
        bringPagesIn(m_target, m_buffers.output);
        bringPagesIn(m_target, m_buffers.scratch);
    }

    std::vector<double> tracedStages() override { return m_stagesMs; }

    void process(bool /*traced*/) override
    {
        std::fill(m_stagesMs.begin(), m_stagesMs.end(), 0);
        const StageClock clock(m_stagesMs);
        m_code.run(m_target, inputs(), output());
    }
    std::optional<double> timeKernel(bool /*flushL2*/) override { return std::nullopt; }
    CoreSet coresInUse() const override { return m_placement.coresInUse(); }

private:
    std::size_t m_outputBytes;
    CpuImplementation m_code;
    CpuTarget m_target;
    ThreadPlacement m_placement;
    CpuBackend::Buffers& m_buffers;
    std::vector<double> m_stagesMs;
};

/// The best of so many rounds, since other programs can only slow one down. A slow machine gets fewer.
template <class Work>
double quickestMs(int rounds, const Work& work)
{
    constexpr double longestMs = 400;
    const Stopwatch all;
    double quickest = std::numeric_limits<double>::infinity();
    for (int round = 0; round < rounds && (round < 2 || all.elapsedMs() < longestMs); ++round) {
        const Stopwatch clock;
        work();
        quickest = std::min(quickest, clock.elapsedMs());
    }
    return quickest;
}

/// Enough chains that do not wait for each other to keep four pipes busy, and few enough for sixteen registers.
constexpr int arithmeticChains = 14;

/// A multiply and an add on each lane of each chain, in one instruction where there is one for both.
template <int VectorBytes>
float multiplyAndAdd(float seed, std::size_t rounds)
{
    using Floats = Vector<float, VectorBytes>;
#ifdef __aarch64__
    constexpr bool fuses = true;
#else
    constexpr bool fuses = VectorBytes > 16;
#endif
    const Floats ones = Floats{} + 1;
    std::array<Floats, arithmeticChains> chains;
    for (Floats& chain : chains)
        chain = ones * seed++;
    for (std::size_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 16
        for (Floats& chain : chains) {
            // Either way the values neither overflow nor become denormal, which would be slow.
            if constexpr (fuses)
                chain = fusedMultiplyAdd(-2.0F, chain, chain);
            else
                chain = chain * 0.5F + ones;
        }
    }
    const Floats sums = std::accumulate(chains.begin(), chains.end(), Floats{});
    float sum = 0;
    for (int lane = 0; lane < VectorBytes / 4; ++lane)
        sum += sums[lane];
    return sum;
}

/// In billions of operations a second. The rounds grow until they outlast the scheduler's turns: on a busy machine, a
/// short one measures only the wait for a thread that has lost its core.
double measureArithmetic(const CpuTarget& target)
{
    constexpr std::size_t bytesOfEachChain = 16'000;
    constexpr double longEnoughMs = 16;
    double best = 0;
    double ms = 0;
    for (std::size_t items = std::size_t{256} * target.threads; ms < longEnoughMs; items *= 2) {
        ms = quickestMs(2, [&] {
            forEachBand(target, items, 1, [](std::size_t begin, std::size_t end, auto vectorBytes) {
                constexpr int bytes = decltype(vectorBytes)::value;
                [[maybe_unused]] const volatile float keepsTheLoop =
                    multiplyAndAdd<bytes>(static_cast<float>(begin), (end - begin) * (bytesOfEachChain / bytes));
            });
        });
        const double operations =
            2.0 * arithmeticChains * static_cast<double>(items * bytesOfEachChain) / sizeof(float);
        best = std::max(best, 1e-6 * operations / ms);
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

    const double ms = quickestMs(15, [&] {
        forEachBand(target, bytes, grain, [&](std::size_t begin, std::size_t end) {
            std::memcpy(to.data() + begin, from.data() + begin, end - begin);
        });
    });
    ceilings.hostCopy = gigabytesPerSecond(2.0 * static_cast<double>(bytes), ms);
    ceilings.hostArithmetic = measureArithmetic(target);
}

MemoryNeed CpuBackend::memoryNeed(const Subject& subject, const Config& config) const
{
    const FrameLayout& layout = subject.frameLayout();
    return {static_cast<double>(layout.inputBytes + layout.outputBytes + subject.onCpu(config.variant).scratchBytes),
            0};
}

CompiledKernel CpuBackend::compile(const Subject& subject, const Config& config)
{
    // A trial must get the threads that it records.
    omp_set_dynamic(0);
    if (config.threads > omp_get_thread_limit())
        throw InputError("OMP_THREAD_LIMIT allows fewer than " + std::to_string(config.threads) + " threads");
    return {{},
            nameOf(subject.onCpu(config.variant).isVectorised ? m_instructions : supportedInstructionSets().front())};
}

bool CpuBackend::holdsBuffersFor(const FrameLayout& layout, std::size_t scratchBytes) const
{
    return m_buffers && m_buffers->inputs.size() == layout.inputBytes &&
           m_buffers->output.size() == layout.outputBytes && m_buffers->output.data() != nullptr &&
           m_buffers->scratch.size() >= scratchBytes;
}

std::unique_ptr<Executor> CpuBackend::open(const Subject& subject, const Config& config)
{
    const FrameLayout& layout = subject.frameLayout();
    const std::size_t scratchBytes = subject.onCpu(config.variant).scratchBytes;
    if (!holdsBuffersFor(layout, scratchBytes)) {
        releaseBuffers();
        m_buffers = {HostBuffer(layout.inputBytes), HostBuffer(layout.outputBytes), HostBuffer(scratchBytes)};
    }
    return std::make_unique<CpuExecutor>(subject, config, m_instructions, *m_buffers);
}

int usableCores()
{
    // Not the thread's affinity, which OpenMP narrows to one core when OMP_PROC_BIND is set.
    return std::min(omp_get_num_procs(), omp_get_thread_limit());
}

} // namespace jetdyno
