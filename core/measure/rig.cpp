#include "core/measure/rig.h"

#include <cstdio>

namespace jetdyno {

Rig::~Rig()
{
    try {
        giveBack();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
    }
}

Runner& Rig::runner()
{
    if (!m_runner)
        m_runner = m_open();
    return *m_runner;
}

void Rig::replaceRunner(OpenRunner open)
{
    // Only one context can be current, so the old one goes first.
    m_runner.reset();
    m_open = std::move(open);
}

HelperClient& Rig::helper(const GiveUp& giveUp)
{
    if (!m_helper || m_helper->hasGone())
        return m_helper.emplace(m_prompt, giveUp);
    return *m_helper;
}

void Rig::prepare(const PowerProfile& profile, SensorUse sensors, const GiveUp& giveUp)
{
    if (RemoteBoard* board = runner().remoteBoard())
        return board->prepare(profile, sensors);
    if (profile.asksNothing())
        giveBack();
    const PowerState state = readPowerState();
    requireReachable(profile, readPowerModes(), state);
    // A board that is as it should be needs no password. Only root can tell who has the fan.
    const bool isMet = profile.isMetBy(state) && (m_borrowed ? *m_borrowed == profile : !profile.fullFan);
    if (!isMet) {
        HelperClient& client = helper(giveUp);
        m_runner.reset();
        // A failure gives the board back.
        m_borrowed.reset();
        client.ask(HelperVerb::Borrow, profile);
        m_borrowed = profile;
    }
    if (sensors == SensorUse::Root && !findTegraGpu().empty())
        helper(giveUp);
    SensorSource throughHelper;
    if (m_helper && !m_helper->hasGone())
        throughHelper = [this] { return m_helper ? m_helper->readSensors() : SensorReport{}; };
    runner().readBoardThrough(throughHelper);
}

void Rig::giveBack()
{
    if (RemoteBoard* board = m_runner ? m_runner->remoteBoard() : nullptr)
        return board->giveBack();
    if (!std::exchange(m_borrowed, std::nullopt) || !m_helper)
        return;
    m_runner.reset();
    m_helper->ask(HelperVerb::GiveBack);
}

void Rig::giveBackLeftover(const GiveUp& giveUp)
{
    if (RemoteBoard* board = m_runner ? m_runner->remoteBoard() : nullptr)
        return board->giveBackLeftover();
    HelperClient& client = helper(giveUp);
    m_runner.reset();
    m_borrowed.reset();
    client.ask(HelperVerb::GiveBackLeftover);
}

} // namespace jetdyno
