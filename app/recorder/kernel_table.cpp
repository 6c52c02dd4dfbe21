#include "kernel_table.h"

#include "real_driver.h"

#include <utility>

namespace jetdyno::recorder {
namespace {

Kernel named(const char* symbol, bool isOfLibrary, Word module = 0)
{
    return {symbol, symbolHash(symbol), isOfLibrary, module};
}

} // namespace

void KernelTable::follow(const DriverFunction& function, const Words& arguments)
{
    if (function.role == Role::GetFunction) {
        m_kernels[*pointerAt(arguments[0])] = named(pointerAt<const char>(arguments[2]), false, arguments[1]);
    } else if (function.role == Role::GetKernel) {
        m_kernels[*pointerAt(arguments[0])] = named(pointerAt<const char>(arguments[2]), true);
    } else if (function.role == Role::GetKernelFunction && m_kernels.count(arguments[1]) > 0) {
        const std::string symbol = m_kernels[arguments[1]].symbol;
        if (Kernel& known = m_kernels[*pointerAt(arguments[0])]; known.symbol != symbol)
            known = named(symbol.c_str(), false);
    }
}

Kernel& KernelTable::find(Word handle)
{
    Kernel& kernel = m_kernels[handle];
    if (const char* symbol = nullptr; kernel.symbol.empty()) {
        const bool isFunction = handle != 0 && driver().functionName(&symbol, handle) == 0;
        const bool isOfLibrary = handle != 0 && !isFunction && driver().kernelName(&symbol, handle) == 0;
        kernel = named(isFunction || isOfLibrary ? symbol : ("unnamed_" + std::to_string(m_kernels.size())).c_str(),
                       isOfLibrary);
    }
    return kernel;
}

void KernelTable::describe(Word handle, Kernel& kernel)
{
    if (std::exchange(kernel.isDescribed, true))
        return;
    Word function = handle;
    if (kernel.isOfLibrary)
        driver().functionOfKernel(&function, handle);
    if (kernel.module == 0)
        driver().moduleOf(&kernel.module, function);

    std::vector<std::pair<Word, Word>> parameters;
    for (Word offset = 0, size = 0; driver().parameterInfo(function, parameters.size(), &offset, &size) == 0;)
        parameters.emplace_back(offset, size);
    if (!parameters.empty())
        kernel.parameters = std::move(parameters);

    auto& [id, stored] = m_defined[kernel.symbol];
    if (id == 0) {
        LoggedKernel logged;
        // With the driver's number for each attribute.
        for (const auto& [value, attribute] :
             {std::pair(&logged.mostThreads, 0), std::pair(&logged.sharedBytes, 1), std::pair(&logged.localBytes, 3),
              std::pair(&logged.registers, 4), std::pair(&logged.ptxVersion, 5), std::pair(&logged.binaryVersion, 6)})
            driver().functionAttribute(value, attribute, function);
        void* place = nullptr;
        id = m_log.defineNext(Defines::Kernel, std::string(bytesOf(logged)) + kernel.symbol, &place);
        stored = static_cast<LoggedKernel*>(place);
    }
    kernel.id = id;
    kernel.logged = stored;
}

} // namespace jetdyno::recorder
