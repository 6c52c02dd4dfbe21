#include "ui/window/offers.h"

#include "core/session/session.h"
#include "core/support/lists.h"
#include "core/tune/remembered.h"
#include "ui/common/notice.h"
#include "ui/common/qt_text.h"
#include "ui/controls/side_bar.h"
#include "ui/images/image_panel.h"
#include "ui/trials/open_session.h"
#include "ui/window/run_controller.h"

#include <QClipboard>
#include <QGuiApplication>

#include <fmt/core.h>

namespace jetdyno {

Offers::Offers(Notice& strip, RunController& controller, OpenSession& session, SideBar& sideBar, QObject* parent)
    : QObject(parent), m_strip(strip), m_controller(controller), m_session(session), m_sideBar(sideBar)
{
    connect(&controller, &RunController::tuningPaused, this, &Offers::refresh);
    connect(&sideBar, &SideBar::changed, this, [this] {
        if (!m_controller.isBusy() && (m_strip.isHidden() || m_showsWinner))
            offerWinner();
    });
    connect(&controller, &RunController::runStarted, &strip, &QWidget::hide);
    connect(&controller, &RunController::boardReleased, this, &Offers::refresh);
    connect(&controller, &RunController::planKept, this, [this](const Plan& plan) {
        offerPlan({m_session.path().toStdString(), plan}, false);
    });
    connect(&controller, &RunController::planFinished, this, [this](const Plan& plan) {
        m_lastWork.clear();
        refresh();
        if (const std::string wayBack = describeWayBack(plan, m_controller.machine().value_or(Machine{}));
            m_strip.isHidden() && !wayBack.empty())
            m_strip.offer(wayBack, {});
    });
}

void Offers::refresh()
{
    if (m_controller.isOccupied())
        return;
    m_strip.hide();
    m_showsWinner = false;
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
    if (pending.empty())
        return offerWinner();
    const PendingPlan next = choosePending(pending);
    offerPlan(next, canRunNow(next.plan));
}

void Offers::offerWinner()
{
    const std::optional<Machine>& machine = m_controller.machine();
    if (!machine || m_sideBar.images().isLoading() || m_sideBar.images().images().images.empty())
        return;
    try {
        const Workload& workload = m_sideBar.workload();
        const Selection present = m_sideBar.selection();
        const InputRecord inputs = m_sideBar.images().inputs().record();
        Config work;
        work.workload = workload.name;
        work.parameters = workload.completeParameters(present.parameters);
        const std::string key = describeWorkload(work) + describe(inputs);
        if (std::exchange(m_lastWork, key) == key)
            return;
        if (std::exchange(m_showsWinner, false))
            m_strip.hide();
        const std::optional<Remembered> winner = recallWinner(work, inputs, *machine);
        const std::vector<Config> chosen = expand(present, {workload}, *machine);
        if (!winner || isAmong(winner->configs.front(), chosen))
            return;
        const auto adopt = [this, configs = winner->configs] {
            Selection selection = m_sideBar.selection();
            const OwnKernel own = selection.own;
            selection.adopt(configs);
            selection.own = own;
            m_sideBar.display(selection, m_sideBar.sampling());
            m_controller.settingsChanged();
            m_strip.hide();
        };
        m_strip.offer(fmt::format("tuning this work found {}", describe(winner->configs.front())),
                      {{"useWinner", tr("Use It"), adopt}});
        m_showsWinner = true;
    } catch (const InputError&) {
        // Images or settings that cannot run have no winner.
    }
}

void Offers::offerPlan(const PendingPlan& pending, bool isReady)
{
    const Notice::Choice drop{"discardPlan", tr("Discard"), [this, pending] { discard(pending); }};
    const std::string what =
        fmt::format("{} is pending in {}", describe(pending.plan), pending.session.filename().string());
    if (isReady) {
        return m_strip.offer(
            what + ", and can be measured now",
            {{"continuePlan", tr("Continue"), [this, pending] { emit continueRequested(pending); }}, drop});
    }
    const std::string command = switchCommand(pending.plan.awaitedMode().value_or(0));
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
