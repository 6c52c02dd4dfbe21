#include "app/cli/run_watcher.h"

#include "core/session/session.h"

#include <atomic>
#include <csignal>

namespace jetdyno::cli {
namespace {

std::atomic<bool> interrupted = false;

} // namespace

void stopOnInterrupt()
{
    struct sigaction action {};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    ::sigaction(SIGINT, &action, nullptr);
}

bool wasInterrupted()
{
    return interrupted;
}

void RunWatcher::trialStarted(const Trial& trial)
{
    m_lastRival = trial.rival;
    m_lastOutput = m_heldAgainst = nullptr;
}

void RunWatcher::outputChecked(const Trial& trial, const SharedImage& output)
{
    if (trial.rival == m_lastRival)
        m_lastOutput = output;
}

void RunWatcher::outputCompared(const Trial& trial, const SharedImage& other, const std::string& /*name*/)
{
    if (trial.rival == m_lastRival)
        m_heldAgainst = other;
}

void RunWatcher::trialFinished(const Trial& trial)
{
    try {
        if (!m_sessionPath.empty())
            appendTrial(m_sessionPath, m_machine, trial);
    } catch (const InputError& error) {
        m_sessionError = error.what();
    }
}

void RunWatcher::requireAllSaved() const
{
    if (!m_sessionError.empty())
        throw InputError(m_sessionError);
}

} // namespace jetdyno::cli
