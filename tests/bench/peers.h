#pragma once

#include "tests/bench/gpu_bench.h"

/// Other libraries' nearest equivalents of our workloads. There are none of a library that CMake did not find.
namespace jetdyno::bench {

struct Peer {
    std::string name;
    std::function<void()> run;
    /// How far its output may lie from ours; unset if it computes something a little different.
    std::optional<double> tolerance = 0;
    /// It leaves a border this wide unwritten.
    int border = 0;
};

/// These enqueue on the bench's stream, and work on its frame.
std::vector<Peer> nppPeers(const BenchCase& subject, const GpuBench& bench);
std::vector<Peer> cubPeers(const BenchCase& subject, const GpuBench& bench);

std::vector<Peer> openCvPeers(const BenchCase& subject, int threads, const MutableImageView& output);

} // namespace jetdyno::bench
