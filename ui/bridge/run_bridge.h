#pragma once

#include "ui/bridge/run_worker.h"

#include <QObject>
#include <QTimer>

namespace jetdyno {

/// Brings the worker's updates to the window's thread: on a clock, or in a quiet run only while the worker waits.
class RunBridge : public QObject {
    Q_OBJECT

public:
    RunBridge(const Catalogue& catalogue, RunnerFactory factory, QObject* parent = nullptr);

    RunWorker& worker() { return m_worker; }
    /// `sampling` decides how often the window is drawn meanwhile.
    void perform(WorkerCommand command, const Sampling& sampling);
    void restorePower(bool includesStale);
    void releaseProgram();
    void stop(bool discardsPlan = false);
    bool isRunning() const { return m_isRunning; }

signals:
    void updated(const jetdyno::RunUpdate& update);
    void runningChanged(bool running);
    /// From the worker's thread.
    void woken();

private:
    void deliver();
    void acknowledgeAfter(int turnsOfEventLoop);
    void setRunning(bool running);

    QTimer m_clock;
    bool m_isRunning = false;
    RunWorker m_worker;
};

} // namespace jetdyno
