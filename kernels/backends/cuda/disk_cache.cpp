#include "kernels/backends/cuda/disk_cache.h"

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace jetdyno::cuda {
namespace {

/// A digest only names a file and detects damage: an entry also holds its whole key, so a collision cannot mislead.
constexpr std::size_t digestLength = 16;

} // namespace

DiskCache::DiskCache() : m_folder(cacheFolder().empty() ? cacheFolder() : cacheFolder() / "kernels") {}

std::optional<std::string> DiskCache::find(const std::string& key) const
{
    if (m_folder.empty())
        return std::nullopt;
    try {
        const std::string entry = readFile(m_folder / digestOf(key));
        if (entry.size() < key.size() + digestLength || entry.compare(0, key.size(), key) != 0)
            return std::nullopt;
        std::string code = entry.substr(key.size() + digestLength);
        if (entry.compare(key.size(), digestLength, digestOf(code)) != 0)
            return std::nullopt;
        return code;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void DiskCache::store(const std::string& key, const std::string& code) const
{
    if (m_folder.empty())
        return;
    std::error_code ignored;
    std::filesystem::create_directories(m_folder, ignored);
    try {
        writeFile(m_folder / digestOf(key), key + digestOf(code) + code);
    } catch (const InputError&) {
        // The next run compiles again; that is all a read-only or full disk costs.
    }
}

} // namespace jetdyno::cuda
