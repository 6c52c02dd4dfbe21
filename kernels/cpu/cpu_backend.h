#pragma once

#include "core/measure/backend.h"
#include "kernels/cpu/instruction_set.h"

namespace jetdyno {

class CpuBackend : public Backend {
public:
    CpuBackend(InstructionSet instructions, int cores) : m_instructions(instructions), m_cores(cores) {}

    void describe(Machine& machine) const override;
    void measureCeilings(Ceilings& ceilings) override;
    MemoryNeed memoryNeed(const Job& job, const Config& config) const override;
    CompiledKernel compile(const Job& job, const Config& config) override;
    std::unique_ptr<Executor> open(const Job& job, const Config& config) override;
    void releaseBuffers() override { m_buffers.reset(); }

    struct Buffers {
        FrameLayout layout;
        HostBuffer inputs;
        HostBuffer output;
        HostBuffer scratch;
    };

private:
    bool holdsBuffersFor(const Job& job) const;

    InstructionSet m_instructions;
    int m_cores;
    std::optional<Buffers> m_buffers;
};

} // namespace jetdyno
