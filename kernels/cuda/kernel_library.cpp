#include "kernels/cuda/kernel_library.h"

#include "kernels/cuda/own_compiler.h"

#include <fmt/core.h>

#include <set>

namespace jetdyno::cuda {

Owned<ModuleHandle> loadModule(const Driver& driver, const std::string& code)
{
    ModuleHandle module = nullptr;
    driver.loadModule(&module, code.c_str());
    return {module, driver.unloadModule};
}

Kernel findKernel(const Driver& driver, ModuleHandle module, const std::string& entry)
{
    Kernel kernel;
    kernel.module = module;
    driver.findFunction(&kernel.function, module, entry.c_str());
    for (const auto& [attribute, field] : {std::pair(FunctionAttribute::Registers, &KernelResources::registers),
                                           std::pair(FunctionAttribute::SharedBytes, &KernelResources::sharedBytes),
                                           std::pair(FunctionAttribute::LocalBytes, &KernelResources::localBytes),
                                           std::pair(FunctionAttribute::MostThreads, &KernelResources::mostThreads)})
        driver.functionAttribute(&(kernel.resources.*field), attribute, kernel.function);
    return kernel;
}

KernelLaunch::KernelLaunch(const Kernel& kernel, Dim2 grid, Dim2 block, KernelArguments arguments)
    : m_function(kernel.function), m_grid(grid), m_block(block), m_sharedBytes(kernel.dynamicSharedBytes),
      m_arguments(std::move(arguments))
{
    for (std::uint64_t& argument : m_arguments)
        m_pointers.push_back(&argument);
}

void KernelLaunch::enqueue(const Driver& driver, StreamHandle stream)
{
    driver.launch(m_function, m_grid.x, m_grid.y, 1, m_block.x, m_block.y, 1, m_sharedBytes, stream, m_pointers.data(),
                  nullptr);
}

KernelLibrary::KernelLibrary(const Device& device)
    : m_device(device), m_compiler(std::stoi(device.info().driverVersion))
{
    const DeviceLimits& limits = device.info().limits;
    const std::string forced = environmentValue("JETDYNO_GPU_ARCH");
    m_architecture = forced.empty() ? m_compiler.architectureFor(limits.computeMajor, limits.computeMinor)
                                    : parseArchitecture(forced);
}

KernelLibrary::ModuleKey KernelLibrary::keyOf(const KernelSource& source)
{
    if (!source.own)
        return {source.file, source.defines};
    return {fmt::format("{} {} {}", digestOf(source.own->text), source.entry, join(source.own->flags, " ")),
            source.defines};
}

const KernelBuild& KernelLibrary::ownBuild(const KernelSource& source)
{
    const ModuleKey key = keyOf(source);
    if (m_ownBuilds.count(key) == 0)
        m_ownBuilds[key] = buildOwn(m_compiler, source, m_architecture);
    KernelBuild& result = m_ownBuilds[key];
    if (result.problem.empty() && result.nativeCode.empty())
        result.nativeCode = link(result.ptx);
    return result;
}

Kernel KernelLibrary::load(const KernelSource& source)
{
    const KernelBuild* own = source.own ? &ownBuild(source) : nullptr;
    if (own != nullptr && !own->problem.empty())
        throw Error(own->problem, Finding{compileError, own->problem});
    Owned<ModuleHandle>& module = m_modules[keyOf(source)];
    if (module.get() == nullptr)
        module = loadModule(m_device.driver(),
                            own != nullptr ? own->nativeCode : nativeCode({m_sources, source, m_architecture}));
    return findKernel(m_device.driver(), module.get(), own != nullptr ? own->entry : source.entry);
}

KernelBuild KernelLibrary::build(const KernelSource& source)
{
    KernelBuild result = source.own ? ownBuild(source) : m_compiler.build({m_sources, source, m_architecture});
    if (!result.problem.empty() || source.entry.empty())
        return result;
    if (!source.own) {
        result.entry = source.entry;
        result.nativeCode = nativeCode({m_sources, source, m_architecture});
    }
    result.resources = load(source).resources;
    return result;
}

std::optional<CodeTraits> KernelLibrary::traits(const KernelSource& source)
{
    return source.own ? std::optional(traitsOf(ownBuild(source), source.own->flags)) : std::nullopt;
}

void KernelLibrary::compileAhead(const std::vector<KernelSource>& sources)
{
    std::set<ModuleKey> seen;
    std::vector<const KernelSource*> wanted;
    for (const KernelSource& source : sources) {
        const ModuleKey key = keyOf(source);
        if (seen.insert(key).second && m_modules.count(key) + m_ownBuilds.count(key) == 0 &&
            (source.own || !m_cache.find(cacheKeyOf({m_sources, source, m_architecture}))))
            wanted.push_back(&source);
    }
    // Only the compiler runs on other threads. Linking and loading need the context, which belongs to this one.
#pragma omp parallel for schedule(dynamic)
    for (const KernelSource* source : wanted) {
        try {
            if (source->own) {
                KernelBuild result = buildOwn(m_compiler, *source, m_architecture);
#pragma omp critical
                m_ownBuilds[keyOf(*source)] = std::move(result);
                continue;
            }
            const CompileTask task(m_sources, *source, m_architecture);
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
