#include "app/cli/terminal.h"

namespace jetdyno::cli {

void Terminal::warned(const std::string& message)
{
    clearProgress();
    printWarning(message);
}

void Terminal::noted(const std::string& text)
{
    clearProgress();
    fmt::print(stderr, "{}\n", text);
}

void Terminal::programPrinted(const std::string& text)
{
    clearProgress();
    std::fwrite(text.data(), 1, text.size(), programOutput);
    std::fflush(programOutput);
}

void Terminal::requireAllSaved() const
{
    if (!m_saveProblem.empty())
        throw InputError(m_saveProblem);
}

} // namespace jetdyno::cli
