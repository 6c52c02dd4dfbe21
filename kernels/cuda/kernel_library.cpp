#include "kernels/cuda/kernel_library.h"

#include <fmt/core.h>

#include <set>

namespace jetdyno::cuda {

KernelLaunch::KernelLaunch(const Kernel& kernel, Dim2 grid, Dim2 block, KernelArguments arguments)
    : m_function(kernel.function), m_grid(grid), m_block(block), m_arguments(std::move(arguments))
{
    for (std::uint64_t& argument : m_arguments)
        m_pointers.push_back(&argument);
}

void KernelLaunch::enqueue(const Driver& driver, StreamHandle stream)
{
    driver.launch(m_function, m_grid.x, m_grid.y, 1, m_block.x, m_block.y, 1, 0, stream, m_pointers.data(), nullptr);
}

KernelLibrary::KernelLibrary(const Device& device)
    : m_device(device), m_compiler(std::stoi(device.info().driverVersion))
{
    const DeviceLimits& limits = device.info().limits;
    const std::string forced = environmentValue("JETDYNO_GPU_ARCH");
    m_architecture = forced.empty() ? m_compiler.architectureFor(limits.computeMajor, limits.computeMinor)
                                    : parseArchitecture(forced);
}

Kernel KernelLibrary::load(const KernelSource& source)
{
    const Driver& driver = m_device.driver();
    Owned<ModuleHandle>& module = m_modules[{source.file, source.defines}];
    if (module.get() == nullptr) {
        ModuleHandle loaded = nullptr;
        driver.loadModule(&loaded, nativeCode({m_sources, source, m_architecture}).data());
        module = {loaded, driver.unloadModule};
    }
    Kernel kernel;
    driver.findFunction(&kernel.function, module.get(), source.entry.c_str());
    driver.functionAttribute(&kernel.resources.registers, FunctionAttribute::Registers, kernel.function);
    driver.functionAttribute(&kernel.resources.sharedBytes, FunctionAttribute::SharedBytes, kernel.function);
    return kernel;
}

void KernelLibrary::compileAhead(const std::vector<KernelSource>& sources)
{
    std::set<ModuleKey> seen;
    std::vector<CompileTask> tasks;
    for (const KernelSource& source : sources) {
        const ModuleKey key{source.file, source.defines};
        if (seen.insert(key).second && m_modules.count(key) == 0 &&
            !m_cache.find(cacheKeyOf({m_sources, source, m_architecture})))
            tasks.emplace_back(m_sources, source, m_architecture);
    }
    // Only the compiler runs on other threads. Linking and loading need the context, which belongs to this one.
#pragma omp parallel for schedule(dynamic)
    for (const CompileTask& task : tasks) {
        try {
            std::string code = m_compiler.compile(task);
#pragma omp critical
            m_compiledAhead[cacheKeyOf(task)] = std::move(code);
        } catch (const std::exception&) {
            // load() meets the same error.
        }
    }
}

std::string KernelLibrary::cacheKeyOf(const CompileTask& task) const
{
    const GpuInfo& gpu = m_device.info();
    std::string key = fmt::format("{}\ndriver {}\nNVRTC {}\n{}\n{}", gpu.limits.name, gpu.driverVersion,
                                  m_compiler.version(), join(task.options, "\n"), task.text);
    for (const auto& [name, text] : task.headers)
        key += fmt::format("\n{}\n{}", name, text);

    return key;
}

std::string KernelLibrary::nativeCode(const CompileTask& task)
{
    const std::string key = cacheKeyOf(task);
    if (std::optional<std::string> cached = m_cache.find(key))
        return std::move(*cached);
    auto ahead = m_compiledAhead.extract(key);
    std::string code = ahead ? std::move(ahead.mapped()) : m_compiler.compile(task);
    if (!task.architecture.isNative)
        code = link(std::move(code));
    m_cache.store(key, code);
    return code;
}

std::string KernelLibrary::link(std::string ptx) const
{
    const Driver& driver = m_device.driver();
    LinkHandle handle = nullptr;
    driver.createLink(0, nullptr, nullptr, &handle);
    const Owned<LinkHandle> linker(handle, driver.destroyLink);
    driver.addToLink(handle, linkInputIsPtx, ptx.data(), ptx.size(), "kernel.ptx", 0, nullptr, nullptr);
    void* code = nullptr;
    std::size_t size = 0;
    driver.completeLink(handle, &code, &size);
    return {static_cast<const char*>(code), size};
}

} // namespace jetdyno::cuda
