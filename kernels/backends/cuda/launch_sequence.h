#pragma once

#include "kernels/backends/cuda/kernel_library.h"
#include "kernels/backends/cuda/texture_object.h"

namespace jetdyno::cuda {

/// A launch with its function loaded, so that enqueuing it is one call to the driver.
class KernelLaunch {
public:
    KernelLaunch(const Kernel& kernel, Dim3 grid, Dim3 block, KernelArguments arguments, int sharedBytes = 0);
    KernelLaunch(const Kernel& kernel, const Launch& launch)
        : KernelLaunch(kernel, launch.grid, launch.block, launch.arguments, launch.sharedBytes)
    {
    }
    // A copy's pointers would still lead to the original's arguments.
    KernelLaunch(const KernelLaunch&) = delete;
    KernelLaunch(KernelLaunch&&) = default;
    KernelLaunch& operator=(KernelLaunch&&) = default;

    /// Needed before the first launch, if any argument points into a buffer.
    void bind(const DeviceAddresses& addresses);
    void enqueue(const Driver& driver, StreamHandle stream);

private:
    FunctionHandle m_function;
    Dim3 m_grid;
    Dim3 m_block;
    int m_sharedBytes;
    KernelArguments m_arguments;
    std::vector<void*> m_pointers;
};

using FindKernel = std::function<Kernel(const KernelSource&)>;

/// The launches of one frame or band, ready to be enqueued one by one, or all at once as a CUDA graph.
class LaunchSequence {
public:
    LaunchSequence(const Driver& driver, const GpuImplementation& implementation, const FindKernel& find);

    /// Needed before enqueue(), and again whenever a buffer has moved. A graph is captured on the stream, which must be
    /// idle, and on which nothing runs.
    void bind(const DeviceAddresses& addresses, StreamHandle stream);
    /// What lies between the upload and the launches, and between those and the download.
    void enqueueAfterUpload(StreamHandle stream);
    void enqueueBeforeDownload(StreamHandle stream);
    bool hasCopiesAround() const;
    /// `afterLaunch` gets the index of each launch, once that is enqueued.
    void enqueue(StreamHandle stream, const std::function<void(std::size_t)>& afterLaunch = {});

private:
    void captureGraph(StreamHandle stream);
    void enqueueTransfers(Transfer::When when, StreamHandle stream, std::size_t afterLaunches = 0);

    const Driver* m_driver;
    bool m_isGraph;
    /// Each with how often it is launched.
    std::vector<std::pair<KernelLaunch, int>> m_launches;
    Owned<ExecutableGraphHandle> m_graph;
    std::vector<Transfer> m_transfers;
    std::vector<Texture> m_textures;
    std::vector<TextureObject> m_textureObjects;
    DeviceAddresses m_addresses;
};

} // namespace jetdyno::cuda
