#pragma once

#include "core/code/kernel_source.h"
#include "core/support/child_process.h"
#include "core/support/lists.h"
#include "core/support/text.h"

namespace jetdyno {

/// The toolkit's, or the program that JETDYNO_NVCC names. Empty if there is none.
inline std::string findNvcc()
{
    const std::string chosen = environmentValue("JETDYNO_NVCC");
    std::error_code ignored;
    return chosen.empty() ? findToolkitProgram("nvcc") : std::filesystem::exists(chosen, ignored) ? chosen : "";
}

/// Without the folders whose names nvcc would hand to a shell. The headers in those have been written into the text.
inline std::vector<std::string> flagsForNvcc(const KernelSource& source)
{
    return filtered(source.flags, [](const std::string& flag) {
        return !startsWith(flag, "-I") || flag.find_first_of("$`\"\\,\n") == std::string::npos;
    });
}

} // namespace jetdyno
