#include "ui/window/offers.h"

#include "core/session/session.h"
#include "ui/common/notice.h"
#include "ui/common/qt_text.h"
#include "ui/trials/open_session.h"
#include "ui/window/run_controller.h"

#include <QClipboard>
#include <QGuiApplication>

#include <fmt/core.h>

namespace jetdyno {

Offers::Offers(Notice& strip, RunController& controller, OpenSession& session, QObject* parent)
    : QObject(parent), m_strip(strip), m_controller(controller), m_session(session)
{
    connect(&controller, &RunController::runStarted, &strip, &QWidget::hide);
    connect(&controller, &RunController::boardReleased, this, &Offers::refresh);
    connect(&controller, &RunController::planKept, this, [this](const Plan& plan) {
        offerPlan({m_session.path().toStdString(), plan}, false);
    });
    connect(&controller, &RunController::planFinished, this, [this](const Plan& plan) {
        refresh();
        if (const std::string wayBack = describeWayBack(plan); m_strip.isHidden() && !wayBack.empty())
            m_strip.offer(wayBack, {});
    });
}

void Offers::refresh()
{
    m_strip.hide();
    if (const std::string& leftover = m_controller.board().leftover; !leftover.empty()) {
        const auto restore = [this] {
            m_strip.hide();
            m_controller.giveBackLeftover();
        };
        return m_strip.offer(leftover, {{"restoreBoard", tr("Give It Back"), restore}});
    }
    std::vector<PendingPlan> pending;
    const std::optional<Machine>& here = m_controller.machine();
    if (here && m_session.machine() && m_session.machine()->isSameHardware(*here)) {
        for (const Plan& plan : m_session.pending())
            pending.push_back({m_session.path().toStdString(), plan});
    }
    for (PendingPlan& noted : findPendingPlans())
        pending.push_back(std::move(noted));
    const auto ready =
        std::find_if(pending.begin(), pending.end(), [](const PendingPlan& each) { return canRunNow(each.plan); });
    if (!pending.empty())
        offerPlan(ready != pending.end() ? *ready : pending.front(), ready != pending.end());
}

void Offers::offerPlan(const PendingPlan& pending, bool isReady)
{
    const Notice::Choice drop{"discardPlan", tr("Discard"), [this, pending] { discard(pending); }};
    const std::string what =
        fmt::format("trials of {} are pending in {}", describe(pending.plan), pending.session.filename().string());
    if (isReady) {
        return m_strip.offer(
            what + ", and can be measured now",
            {{"continuePlan", tr("Continue"), [this, pending] { emit continueRequested(pending); }}, drop});
    }
    const std::string command = switchCommand(pending.plan.selection.power.modeId.value_or(0));
    m_strip.offer(
        fmt::format("{}. That mode needs a reboot, which jetdyno never makes: save your work, run `{}` in a "
                    "terminal and answer YES. jetdyno offers to continue when it next starts",
                    what, command),
        {{"copyCommand", tr("Copy Command"), [command] { QGuiApplication::clipboard()->setText(toQt(command)); }},
         drop});
}

void Offers::discard(const PendingPlan& pending)
{
    try {
        if (pending.session == m_session.path().toStdString())
            m_session.endPlan(pending.plan);
        else if (m_controller.machine())
            appendPlanEnd(pending.session, *m_controller.machine(), pending.plan);
    } catch (const InputError& error) {
        emit failed(error.what());
    }
    refresh();
}

} // namespace jetdyno
