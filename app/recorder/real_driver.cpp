#include "real_driver.h"

#include <dlfcn.h>

#include <atomic>
#include <ctime>

namespace jetdyno::recorder {
namespace {

std::atomic<void*> driverLibrary = nullptr;

} // namespace

SymbolFinder realDlsym()
{
    static std::atomic<SymbolFinder> found = nullptr;
    // The versions of glibc 2.34 and later, and of those before it on x86-64 and on arm64.
    for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
        if (found == nullptr)
            found = reinterpret_cast<SymbolFinder>(::dlvsym(RTLD_NEXT, "dlsym", version));
    }
    return found;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names for this library's extent
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _end[];
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

bool isInRecorder(Word address)
{
    return address >= addressOf(__ehdr_start) && address < addressOf(_end);
}

void noteDriverAt(void* function)
{
    if (Dl_info info{}; driverLibrary == nullptr && ::dladdr(function, &info) != 0)
        driverLibrary = ::dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

void* findInDriver(const char* name)
{
    if (driverLibrary == nullptr)
        noteDriverAt(realDlsym()(RTLD_NEXT, "cuInit"));
    // A plug-in that links the driver loads it out of RTLD_NEXT's sight.
    if (driverLibrary == nullptr)
        driverLibrary = ::dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    return driverLibrary != nullptr ? realDlsym()(driverLibrary, name) : nullptr;
}

const Driver& driver()
{
    static const Driver functions;
    return functions;
}

std::int64_t nowNs()
{
    timespec now{};
    ::clock_gettime(CLOCK_MONOTONIC, &now);
    return std::int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

} // namespace jetdyno::recorder
