#include "call_sites.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>

namespace jetdyno::recorder {
namespace {

/// The recorder takes three or four of these, and a runtime up to eight.
constexpr std::size_t mostFrames = 24;
constexpr std::size_t mostSites = 8192;
constexpr std::size_t mostSitesAtOneDepth = 64;

struct Unwinding {
    std::vector<Word> returnAddresses;
    std::vector<std::pair<const Word*, Word>> slots;
    const Word* searched = nullptr;
};

/// A frame's return address lies in the frame that it called: at its top on x86-64, and near its bottom on arm64.
_Unwind_Reason_Code visitFrame(_Unwind_Context* context, void* state)
{
    constexpr std::ptrdiff_t reach = 512;
    auto& unwinding = *static_cast<Unwinding*>(state);
    const Word address = _Unwind_GetIP(context);
    const Word* top = pointerAt(_Unwind_GetCFA(context));
    const Word* bottom = unwinding.searched;
    if (top <= bottom || address == 0)
        return _URC_NO_REASON;
    if (top[-1] == address) {
        unwinding.slots.emplace_back(top - 1, address);
    } else {
        for (const Word* slot = bottom; slot < top && slot - bottom < reach; ++slot) {
            if (*slot == address)
                unwinding.slots.emplace_back(slot, address);
        }
    }
    unwinding.searched = top;
    unwinding.returnAddresses.push_back(address);
    return unwinding.returnAddresses.size() < mostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

std::string programPath()
{
    std::string path(4096, '\0');
    path.resize(static_cast<std::size_t>(std::max<ssize_t>(::readlink("/proc/self/exe", path.data(), path.size()), 0)));
    return path;
}

/// Each as its file and its address in that. The recorder's own are left out.
std::vector<std::pair<std::string, Word>> locate(const std::vector<Word>& returnAddresses)
{
    Dl_info own{};
    ::dladdr(reinterpret_cast<void*>(&visitFrame), &own);
    std::vector<std::pair<std::string, Word>> frames;
    for (const Word address : returnAddresses) {
        Dl_info info{};
        void* found = nullptr;
        if (::dladdr1(pointerAt<void>(address), &info, &found, RTLD_DL_LINKMAP) == 0 || info.dli_fbase == own.dli_fbase)
            continue;
        const auto* binary = static_cast<const link_map*>(found);
        // A return address may belong to the line after the call.
        frames.emplace_back(binary->l_name[0] != '\0' ? binary->l_name : programPath(), address - binary->l_addr - 1);
    }
    return frames;
}

} // namespace

[[gnu::noinline]] std::uint16_t CallSites::current(ThreadCache& cache, LogWriter& log, std::mutex& logMutex)
{
    const void* depth = __builtin_frame_address(0);
    std::vector<Known>& candidates = cache[depth];
    for (const Known& known : candidates) {
        if (std::all_of(known.slots.begin(), known.slots.end(),
                        [](const auto& slot) { return *slot.first == slot.second; }))
            return known.id;
    }
    Unwinding unwinding;
    unwinding.searched = static_cast<const Word*>(depth);
    _Unwind_Backtrace(visitFrame, &unwinding);

    std::unique_lock lock(logMutex);
    auto site = m_sites.find(unwinding.returnAddresses);
    if (site == m_sites.end() && m_sites.size() < mostSites) {
        // The loader's lock, which this takes, is held by a library whose constructor calls CUDA.
        lock.unlock();
        const auto frames = locate(unwinding.returnAddresses);
        lock.lock();
        std::string content;
        for (const auto& [path, address] : frames) {
            std::uint16_t& binary = m_binaries[path];
            binary = binary != 0 ? binary : log.defineNext(Defines::Binary, path);
            content += bytesOf(StackFrame{binary, address});
        }
        site = m_sites.insert({unwinding.returnAddresses, log.defineNext(Defines::Site, content)}).first;
    }
    const std::uint16_t id = site != m_sites.end() ? site->second : 0;
    if (candidates.size() == mostSitesAtOneDepth)
        candidates.pop_back();
    candidates.push_back({id, std::move(unwinding.slots)});
    return id;
}

} // namespace jetdyno::recorder
