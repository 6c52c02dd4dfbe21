#pragma once

#include "core/trial/recording.h"

namespace jetdyno {

/// The frames of a call stack, the innermost first, each as a file and an address in it.
using CallStack = std::vector<std::pair<std::string, std::uint64_t>>;

/// For each stack, the innermost place in the user's own code. It has no function where the files have no symbols, or
/// where there is no addr2line to read them. The host's stubs of these kernels do not count as such a place.
std::vector<CallSite> findCallSites(const std::vector<CallStack>& stacks, const std::vector<RecordedKernel>& kernels);

} // namespace jetdyno
