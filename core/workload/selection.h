#pragma once

#include "core/board/machine.h"
#include "core/workload/workload.h"

namespace jetdyno {

/// What the user picked with flags or controls: one workload, and the rivals to race on it.
/// An empty list or an unset value stands for the default.
struct Selection {
    std::string workload;
    Parameters parameters;
    OwnKernel own;
    /// By default, every processor that is present.
    std::vector<Processor> processors;
    std::vector<std::string> variants;
    bool allocatePerFrame = false;
    /// By default, one for each core of the set.
    std::optional<int> threads;
    /// As Machine::findCores takes it.
    std::string cores = "all";
    std::optional<Dim2> block;
    std::optional<Dim2> grid;
    /// By default, pinned.
    std::vector<MemoryMode> memoryModes;
    /// Adds every mode that runs without being named.
    bool allMemoryModes = false;
    int streams = 4;
    bool hints = true;
    PowerProfile power;

    bool wants(Processor processor) const;
    /// A mode's name, or "all". Throws InputError.
    void addMemoryMode(const std::string& name);

    /// Changes what it takes to run these rivals, and leaves the settings of a processor that is not among them alone.
    void adopt(const std::vector<Config>& configs);
};

/// The modes that "all" stands for. Managed memory can hang a discrete GPU, so there it runs only when named.
std::vector<MemoryMode> everydayMemoryModes(const GpuInfo& gpu);

int defaultThreads(const CoreSet& cores, const Machine& machine);

/// As much of a config as decides which kernel is compiled, whether or not there is a GPU. Throws InputError.
Config gpuKernelOf(const Selection& selection, const Workload& workload, const std::string& variant);

/// One config for each rival, CPU first. Throws InputError for whatever cannot run on this machine.
std::vector<Config> expand(const Selection& selection, const Catalogue& catalogue, const Machine& machine);

/// Throws what expand() would, as far as that is known before the board is in the selection's power mode.
void requireExpandable(const Selection& selection, const Catalogue& catalogue, const Machine& machine);

} // namespace jetdyno
