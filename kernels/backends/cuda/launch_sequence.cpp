#include "kernels/backends/cuda/launch_sequence.h"
#include "core/code/demangling.h"
#include "core/support/lists.h"

namespace jetdyno::cuda {

KernelLaunch::KernelLaunch(const Kernel& kernel, Dim3 grid, Dim3 block, KernelArguments arguments, int sharedBytes)
    : m_function(kernel.function), m_grid(grid), m_block(block), m_sharedBytes(sharedBytes),
      m_arguments(std::move(arguments))
{
    for (KernelArgument& argument : m_arguments)
        m_pointers.push_back(argument.bytes.data());
}

void KernelLaunch::bind(const DeviceAddresses& addresses)
{
    for (KernelArgument& argument : m_arguments)
        argument.bind(addresses);
}

void KernelLaunch::enqueue(const Driver& driver, StreamHandle stream)
{
    driver.launch(m_function, m_grid.x, m_grid.y, m_grid.z, m_block.x, m_block.y, m_block.z, m_sharedBytes, stream,
                  m_pointers.data(), nullptr);
}

LaunchSequence::LaunchSequence(const Driver& driver, const GpuImplementation& implementation, const FindKernel& find)
    : m_driver(&driver), m_isGraph(implementation.isGraph), m_transfers(implementation.transfers),
      m_textures(implementation.textures)
{
    constexpr int usualSharedLimit = 48 * 1024;
    std::map<FunctionHandle, int> sharedBytes;
    for (const Launch& launch : implementation.launches) {
        const Kernel kernel = find(launch.code);
        m_launches.emplace_back(KernelLaunch(kernel, launch), launch.times);
        if (int& most = sharedBytes[kernel.function];
            launch.sharedBytes > most && kernel.resources.sharedBytes + launch.sharedBytes > usualSharedLimit)
            driver.setFunctionAttribute(kernel.function, FunctionAttribute::MostDynamicSharedBytes,
                                        most = launch.sharedBytes);
    }
    for (const std::string& name : implementation.variables) {
        std::size_t bytes = 0;
        const Kernel kernel = find(implementation.mainLaunch().code);
        const auto renamed = kernel.entries.find(demangle(name).name);
        driver.findVariable(&m_addresses.variables.emplace_back(), &bytes, kernel.module,
                            (renamed != kernel.entries.end() ? renamed->second : name).c_str());
    }
}

void LaunchSequence::bind(const DeviceAddresses& addresses, StreamHandle stream)
{
    m_graph = {};
    m_textureObjects.clear();
    m_addresses = {addresses.buffers, addresses.scratch, m_addresses.variables};
    for (const Texture& texture : m_textures)
        m_addresses.textures.push_back(
            m_textureObjects.emplace_back(*m_driver, texture, m_addresses.of(texture.data)).handle());
    for (auto& [launch, times] : m_launches)
        launch.bind(m_addresses);
    if (!m_transfers.empty()) {
        enqueueTransfers(Transfer::When::Once, stream);
        m_driver->synchronizeStream(stream);
    }
    if (m_isGraph)
        captureGraph(stream);
}

void LaunchSequence::enqueueTransfers(Transfer::When when, StreamHandle stream, std::size_t afterLaunches)
{
    for (Transfer& each : m_transfers) {
        if (each.when != when || each.afterLaunches != afterLaunches)
            continue;
        const DevicePointer to = m_addresses.of(each.to);
        each.contents.bind(m_addresses);
        if (!each.contents.bytes.empty()) {
            m_driver->upload(to, each.contents.bytes.data(), each.rowBytes, stream);
        } else if (each.from && each.rows == 1) {
            m_driver->copy(to, m_addresses.of(*each.from), each.rowBytes, stream);
        } else if (each.from) {
            const StridedCopy copy{StridedCopy::onDevice(m_addresses.of(*each.from), each.fromPitch),
                                   StridedCopy::onDevice(to, each.toPitch), each.rowBytes, each.rows};
            m_driver->copyStrided(&copy, stream);
        } else if (each.rows == 1) {
            m_driver->fill(to, each.fill, each.rowBytes, stream);
        } else {
            m_driver->fillRows(to, each.toPitch, each.fill, each.rowBytes, each.rows, stream);
        }
    }
}

void LaunchSequence::enqueueAfterUpload(StreamHandle stream)
{
    enqueueTransfers(Transfer::When::AfterUpload, stream);
    for (const TextureObject& texture : m_textureObjects)
        texture.fillArray(stream);
}

void LaunchSequence::enqueueBeforeDownload(StreamHandle stream)
{
    for (const TextureObject& texture : m_textureObjects)
        texture.readArray(stream);
    enqueueTransfers(Transfer::When::BeforeDownload, stream);
}

bool LaunchSequence::hasCopiesAround() const
{
    return anyOf(m_textures, [](const Texture& each) { return each.memory == Texture::Memory::Array; }) ||
           anyOf(m_transfers, [](const Transfer& each) {
               return each.when == Transfer::When::AfterUpload || each.when == Transfer::When::BeforeDownload;
           });
}

void LaunchSequence::captureGraph(StreamHandle stream)
{
    GraphHandle captured = nullptr;
    m_driver->beginCapture(stream, captureIsThreadLocal);
    try {
        enqueue(stream);
    } catch (const Error&) {
        // Until its capture ends, a stream takes no other work.
        if (m_driver->endCapture.attempt(stream, &captured))
            m_driver->destroyGraph.attempt(captured);
        throw;
    }
    m_driver->endCapture(stream, &captured);
    const Owned<GraphHandle> graph(captured, m_driver->destroyGraph);
    ExecutableGraphHandle executable = nullptr;
    m_driver->instantiateGraph(&executable, captured, nullptr, nullptr, 0);
    m_graph = {executable, m_driver->destroyExecutableGraph};
}

void LaunchSequence::enqueue(StreamHandle stream, const std::function<void(std::size_t)>& afterLaunch)
{
    if (m_graph.get() != nullptr)
        return m_driver->launchGraph(m_graph.get(), stream);
    for (std::size_t index = 0; index < m_launches.size(); ++index) {
        auto& [launch, times] = m_launches[index];
        enqueueTransfers(Transfer::When::InFrame, stream, index);
        for (int time = 0; time < times; ++time)
            launch.enqueue(*m_driver, stream);
        if (index + 1 == m_launches.size())
            enqueueTransfers(Transfer::When::InFrame, stream, index + 1);
        if (afterLaunch)
            afterLaunch(index);
    }
}

} // namespace jetdyno::cuda
