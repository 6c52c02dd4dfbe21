#pragma once

#include "kernels/cuda/kernel_library.h"

namespace jetdyno::cuda {

/// The kernels of a job's steps, by their entries.
using StepKernels = std::map<std::string, Kernel>;

/// Their entries are in the module of `main`.
StepKernels findStepKernels(const Driver& driver, const Kernel& main, const std::vector<Step>& steps);

/// The launches of one frame or band, ready to be enqueued one by one, or all at once as a CUDA graph.
class LaunchSequence {
public:
    LaunchSequence(const Driver& driver, const StepKernels& kernels, const std::vector<Step>& steps);
    LaunchSequence(const Driver& driver, const Kernel& main, const std::vector<Step>& steps)
        : LaunchSequence(driver, findStepKernels(driver, main, steps), steps)
    {
    }

    /// From then on enqueue() launches the graph. Nothing runs on the stream, which must be idle.
    void recordAsGraph(StreamHandle stream);
    /// `afterStep` gets the index of each step, once that is enqueued.
    void enqueue(StreamHandle stream, const std::function<void(std::size_t)>& afterStep = {});

private:
    const Driver* m_driver;
    /// Each with how often it is launched.
    std::vector<std::pair<KernelLaunch, int>> m_launches;
    Owned<ExecutableGraphHandle> m_graph;
};

} // namespace jetdyno::cuda
