#include "core/recording/symbols.h"

#include "core/code/demangling.h"
#include "core/recording/program_file.h"
#include "core/support/child_process.h"
#include "core/support/lists.h"

#include <fmt/core.h>

#include <set>

namespace jetdyno {
namespace {

/// By address: the function that holds it and those that this was inlined into, the innermost first.
using Places = std::map<std::uint64_t, std::vector<CallSite>>;

Places lookUp(const std::string& tool, const std::string& binary, const std::set<std::uint64_t>& addresses)
{
    // Reading the symbols of more would hold the result up for many seconds. It is some framework's, not the user's.
    constexpr std::uintmax_t largestBinary = 400'000'000;
    std::error_code ignored;
    if (tool.empty() || std::filesystem::file_size(binary, ignored) > largestBinary || !hasSymbolTable(binary))
        return {};
    std::vector<std::string> command{tool, "--addresses", "--functions", "--inlines", "--exe=" + binary};
    for (const std::uint64_t address : addresses)
        command.push_back(fmt::format("{:x}", address));
    std::vector<std::string> lines;
    try {
        lines = split(runProgram(command, ChildProcess::Role::Tool, 5).output, '\n');
    } catch (const InputError&) {
        // The calls then have no site.
    }
    Places places;
    std::uint64_t address = 0;
    for (std::size_t index = 0; index + 1 < lines.size(); ++index) {
        if (startsWith(lines[index], "0x")) {
            address = std::strtoull(lines[index].c_str(), nullptr, 16);
        } else if (const std::size_t colon = lines[index + 1].rfind(':');
                   colon != std::string::npos && !contains(lines[index], "addr2line: ")) {
            const int line = std::atoi(lines[index + 1].c_str() + colon + 1);
            places[address].push_back(
                {demangle(lines[index]).name, line > 0 ? lines[index + 1].substr(0, colon) : "", line});
            ++index;
        }
    }
    return places;
}

bool isUsersOwn(const CallSite& site, const std::set<std::string>& kernelNames)
{
    const auto beginsName = [&](std::string_view start) { return startsWith(site.function, start); };
    const auto isInPath = [&](std::string_view part) { return contains(site.file, part); };
    // Users write cudaResize() too, so the runtime's functions are told by how their names go on.
    return kernelNames.count(site.function) == 0 &&
           !anyOf(std::array{"??",         "_",          "libcudart",   "cudart",     "std::",     "thrust::",
                             "cub::",      "cudaLaunch", "cudaMem",     "cudaMalloc", "cudaFree",  "cudaHost",
                             "cudaStream", "cudaEvent",  "cudaDevice",  "cudaThread", "cudaGraph", "cudaGet",
                             "cudaSet",    "cudaCreate", "cudaDestroy", "cudaBind",   "cudaFunc",  "cudaOccupancy"},
                  beginsName) &&
           !anyOf(std::array{"/include/cuda_", "/include/crt/", "/include/c++/", ".stub.c"}, isInPath);
}

} // namespace

std::vector<CallSite> findCallSites(const std::vector<CallStack>& stacks, const std::vector<RecordedKernel>& kernels)
{
    constexpr std::size_t mostAddresses = 20'000;
    std::map<std::string, std::set<std::uint64_t>> addresses;
    for (const CallStack& stack : stacks) {
        for (const auto& [binary, address] : stack) {
            const std::string name = binary.substr(binary.rfind('/') + 1);
            const bool isSystems =
                anyOf(std::array{"libcuda", "libc.so", "libc-", "libpthread", "libstdc++", "libpython", "python"},
                      [&](const char* start) { return startsWith(name, start); });
            if (!isSystems && addresses[binary].size() < mostAddresses)
                addresses[binary].insert(address);
        }
    }
    const std::string tool = findOnPath("addr2line");
    std::map<std::string, Places> places;
    for (const auto& [binary, wanted] : addresses)
        places[binary] = lookUp(tool, binary, wanted);
    std::set<std::string> kernelNames;
    for (const RecordedKernel& kernel : kernels)
        kernelNames.insert(kernel.name);

    std::vector<CallSite> sites;
    for (const CallStack& stack : stacks) {
        CallSite& best = sites.emplace_back();
        for (const auto& [binary, address] : stack) {
            // A line in the program says more than a bare name in a library that it calls.
            for (const CallSite& site : places[binary][address]) {
                if (best.line == 0 && (site.line > 0 || best.function.empty()) && isUsersOwn(site, kernelNames))
                    best = {site.function.substr(0, site.function.find('<', 1)), site.file, site.line};
            }
        }
    }
    return sites;
}

} // namespace jetdyno
