#include "core/support/programs.h"

#include "core/support/text.h"

#include <unistd.h>

namespace jetdyno {
namespace {

std::string findIn(const std::vector<std::string>& folders, const std::string& name)
{
    for (const std::filesystem::path folder : folders) {
        std::error_code ignored;
        if (folder.is_absolute() && is_regular_file(folder / name, ignored) &&
            ::access((folder / name).c_str(), X_OK) == 0)
            return folder / name;
    }
    return {};
}

} // namespace

std::string findOnPath(const std::string& name)
{
    return findIn(split(environmentValue("PATH"), ':'), name);
}

std::string findToolkitProgram(const std::string& name)
{
    std::vector<std::string> folders = split(environmentValue("PATH"), ':');
    const std::string chosen = environmentValue("CUDA_PATH");
    folders.insert(folders.begin(), chosen.empty() ? "" : chosen + "/bin");
    folders.emplace_back("/usr/local/cuda/bin");
    return findIn(folders, name);
}

std::filesystem::path ownFolder()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::filesystem::path powerHelperPath()
{
    const std::filesystem::path installed = ownFolder().parent_path() / "libexec/jetdyno/jetdyno-power-helper";
    return std::filesystem::exists(installed) ? installed : ownFolder() / installed.filename();
}

} // namespace jetdyno
