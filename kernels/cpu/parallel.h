#pragma once

#include "core/support/arithmetic.h"
#include "kernels/cpu/instruction_set.h"

#include <algorithm>
#include <cstddef>

namespace jetdyno {

struct CpuTarget {
    int threads = 1;
    InstructionSet instructions{};
};

/// Calls `body(begin, end)`, compiled for the target's instruction set, on bands that together make up `count` items.
/// Bands start at multiples of `grain`, which should be enough work to be worth waking a thread for.
template <class Body>
void forEachBand(const CpuTarget& cpu, std::size_t count, std::size_t grain, const Body& body)
{
    // Several bands for each thread, handed out on demand, so that one slow core does not hold up the rest.
    constexpr std::size_t bandsPerThread = 8;
    const std::size_t size = roundUp(divideRoundingUp(count, bandsPerThread * cpu.threads), grain);
    const std::size_t bands = divideRoundingUp(count, size);
#pragma omp parallel for num_threads(cpu.threads) schedule(dynamic) if (bands > 1)
    for (std::size_t band = 0; band < bands; ++band)
        runWith(cpu.instructions, [&] { body(band * size, std::min(count, (band + 1) * size)); });
}

} // namespace jetdyno
