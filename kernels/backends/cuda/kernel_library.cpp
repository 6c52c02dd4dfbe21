#include "kernels/backends/cuda/kernel_library.h"
#include "core/workload/config.h"

#include <fmt/core.h>

namespace jetdyno::cuda {

Owned<ModuleHandle> loadModule(const Driver& driver, const std::string& code)
{
    ModuleHandle module = nullptr;
    driver.loadModule(&module, code.c_str());
    return {module, driver.unloadModule};
}

Kernel findKernel(const Driver& driver, ModuleHandle module, const std::string& entry,
                  const std::map<std::string, std::string>& entries)
{
    Kernel kernel{nullptr, {}, module, entries};
    driver.findFunction(&kernel.function, module, (entries.count(entry) > 0 ? entries.at(entry) : entry).c_str());
    for (const auto& [attribute, field] : {std::pair(FunctionAttribute::Registers, &KernelResources::registers),
                                           std::pair(FunctionAttribute::SharedBytes, &KernelResources::sharedBytes),
                                           std::pair(FunctionAttribute::LocalBytes, &KernelResources::localBytes),
                                           std::pair(FunctionAttribute::MostThreads, &KernelResources::mostThreads)})
        driver.functionAttribute(&(kernel.resources.*field), attribute, kernel.function);
    return kernel;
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
    if (!source.text)
        return {source.file, source.defines};
    std::string entries = source.symbols.empty() ? source.entry : "";
    for (const auto& [entry, symbol] : source.symbols)
        entries += symbol + " ";
    return {fmt::format("{} {} {}", digestOf(*source.text), entries, join(source.flags, " ")), source.defines};
}

const KernelBuild& KernelLibrary::buildOfText(const KernelSource& source)
{
    const ModuleKey key = keyOf(source);
    if (m_textBuilds.count(key) == 0)
        m_textBuilds[key] = buildFromText(m_compiler, source, m_architecture);
    KernelBuild& result = m_textBuilds[key];
    if (result.problem.empty() && result.nativeCode.empty())
        result.nativeCode = link(result.ptx);
    if (result.entries.count(source.entry) > 0 && result.entry != result.entries.at(source.entry)) {
        result.entry = result.entries.at(source.entry);
        readAssemblerReport(result);
    }
    return result;
}

Kernel KernelLibrary::load(const KernelSource& source)
{
    const KernelBuild* built = source.text ? &buildOfText(source) : nullptr;
    if (built != nullptr && !built->problem.empty())
        throw Error(built->problem, Finding{finding::compileError, built->problem});
    Owned<ModuleHandle>& module = m_modules[keyOf(source)];
    if (module.get() == nullptr)
        module = loadModule(m_device.driver(),
                            built != nullptr ? built->nativeCode : nativeCode({m_sources, source, m_architecture}));
    return findKernel(m_device.driver(), module.get(), source.entry, built != nullptr ? built->entries : Parameters{});
}

KernelBuild KernelLibrary::build(const KernelSource& source)
{
    KernelBuild result = source.text ? buildOfText(source) : m_compiler.build({m_sources, source, m_architecture});
    if (!result.problem.empty() || source.entry.empty())
        return result;
    if (!source.text) {
        result.entry = source.entry;
        result.nativeCode = nativeCode({m_sources, source, m_architecture});
    }
    result.resources = load(source).resources;
    return result;
}

std::optional<CodeTraits> KernelLibrary::traits(const KernelSource& source)
{
    return source.text ? std::optional(traitsOf(buildOfText(source), source.flags)) : std::nullopt;
}

void KernelLibrary::compileAhead(const std::vector<KernelSource>& sources)
{
    std::set<ModuleKey> seen;
    std::vector<const KernelSource*> wanted;
    for (const KernelSource& source : sources) {
        const ModuleKey key = keyOf(source);
        if (seen.insert(key).second && m_modules.count(key) + m_textBuilds.count(key) == 0 &&
            (source.text || !m_cache.find(cacheKeyOf({m_sources, source, m_architecture}))))
            wanted.push_back(&source);
    }
    // Only the compiler runs on other threads. Linking and loading need the context, which belongs to this one.
#pragma omp parallel for schedule(dynamic)
    for (const KernelSource* source : wanted) {
        try {
            if (source->text) {
                KernelBuild result = buildFromText(m_compiler, *source, m_architecture);
#pragma omp critical
                m_textBuilds[keyOf(*source)] = std::move(result);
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
