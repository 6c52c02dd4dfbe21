#pragma once

#include "ui/bridge/run_worker.h"

#include <QObject>
#include <QTimer>

namespace jetdyno {

/// Brings the worker's updates to the window's thread: on a clock, or in a quiet run only while the worker waits.
class RunBridge : public QObject {
    Q_OBJECT

public:
    explicit RunBridge(RunnerFactory factory, QObject* parent = nullptr);

    RunWorker& worker() { return m_worker; }
    void start(RunRequest request, const Catalogue& catalogue, std::string sessionPath);
    void tune(TuneTask task, const Catalogue& catalogue, std::string sessionPath);
    void experiment(LabTask task, ImageSet shown, const Catalogue& catalogue, std::string sessionPath);
    void switchPower(const PowerProfile& profile);
    void giveBackLeftover();
    void stop();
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
