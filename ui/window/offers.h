#pragma once

#include "core/session/session_folder.h"

#include <QObject>

namespace jetdyno {

class Notice;
class OpenSession;
class RunController;
class SideBar;

/// Offers what is left over from earlier: a board that was never given back, trials that are pending, and the winner of
/// a tuning.
class Offers : public QObject {
    Q_OBJECT

public:
    Offers(Notice& strip, RunController& controller, OpenSession& session, SideBar& sideBar, QObject* parent = nullptr);

    /// Shows the most pressing offer, if there is any. It reads files, so it is not for calling during a run.
    void refresh();

signals:
    void continueRequested(const jetdyno::PendingPlan& pending);
    void failed(const std::string& problem);

private:
    void offerPlan(const PendingPlan& pending, bool isReady);
    void offerWinner();
    void discard(const PendingPlan& pending);

    Notice& m_strip;
    RunController& m_controller;
    OpenSession& m_session;
    SideBar& m_sideBar;
    /// A winner is offered once for each work, and not after every change of a control.
    std::string m_lastWork;
    bool m_showsWinner = false;
};

} // namespace jetdyno
