#include "core/support/scratch_folder.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <cstdlib>

namespace jetdyno {

ScratchFolder::ScratchFolder()
{
    const std::string chosen = environmentValue("TMPDIR");
    const std::string parent = chosen.empty() ? "/tmp" : chosen;
    m_path = parent + "/jetdyno-XXXXXX";
    if (::mkdtemp(m_path.data()) == nullptr)
        throw InputError("cannot make a folder in " + parent + ": " + std::generic_category().message(errno));
}

ScratchFolder::~ScratchFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

} // namespace jetdyno
