#include "core/board/machine.h"

#include "core/board/host_memory.h"
#include "core/board/sysroot.h"

#include <fmt/core.h>

#include <omp.h>
#include <sys/utsname.h>

#include <algorithm>

namespace jetdyno {
namespace {

/// Not the thread's affinity, which OpenMP narrows to one core when OMP_PROC_BIND is set.
int usableCores()
{
    return std::min(omp_get_num_procs(), omp_get_thread_limit());
}

} // namespace

void GpuInfo::requireMode(MemoryMode mode) const
{
    if (const auto reason = unavailableModes.find(mode); reason != unavailableModes.end())
        throw InputError(fmt::format("the {} memory mode is not available: {}", nameOf(mode), reason->second));
}

std::string Machine::title() const
{
    return fmt::format("{} ({})", hostName, gpu ? gpu->limits.name : cpu);
}

bool Machine::isSameHardware(const Machine& other) const
{
    const auto gpuName = [](const Machine& machine) { return machine.gpu ? machine.gpu->limits.name : ""; };
    return hostName == other.hostName && cpu == other.cpu && gpuName(*this) == gpuName(other);
}

Machine describeHost()
{
    utsname kernel{};
    ::uname(&kernel);
    const auto orElse = [](const std::string& text, const char* fallback) { return text.empty() ? fallback : text; };

    Machine machine;
    machine.hostName = kernel.nodename;
    machine.board = readSystemFile("/proc/device-tree/model");
    machine.system = orElse(readSystemFields("/etc/os-release", '=')["PRETTY_NAME"], kernel.sysname);
    machine.cpu = orElse(readSystemFields("/proc/cpuinfo", ':')["model name"], kernel.machine);
    machine.cores = usableCores();
    machine.memoryBytes = totalHostMemory();
    return machine;
}

} // namespace jetdyno
