#include "ui/bridge/run_bridge.h"

#include <utility>

namespace jetdyno {

namespace {

/// An unbroken run is long, and drawing takes from it.
constexpr int unbrokenDrawingMs = 250;

} // namespace

RunBridge::RunBridge(RunnerFactory factory, QObject* parent)
    : QObject(parent), m_worker(std::move(factory), [this] { emit woken(); })
{

    connect(this, &RunBridge::woken, this, &RunBridge::deliver, Qt::QueuedConnection);
    connect(&m_clock, &QTimer::timeout, this, &RunBridge::deliver);
}

void RunBridge::start(RunRequest request, const Catalogue& catalogue, std::string sessionPath)
{

    if (request.sampling.quiet)
        m_clock.stop();
    else

        m_clock.start(request.sampling.isUnbroken() ? unbrokenDrawingMs : 50);
    m_worker.start(std::move(request), catalogue, std::move(sessionPath));
    setRunning(true);
}

void RunBridge::tune(TuneTask task, const Catalogue& catalogue, std::string sessionPath)
{
    // A tuning is quiet wherever it can be.
    if (task.plan.sampling.isUnbroken())
        m_clock.start(unbrokenDrawingMs);
    m_worker.tune(std::move(task), catalogue, std::move(sessionPath));
    setRunning(true);
}

void RunBridge::experiment(LabTask task, ImageSet shown, const Catalogue& catalogue, std::string sessionPath)
{
    m_worker.experiment(std::move(task), std::move(shown), catalogue, std::move(sessionPath));
    setRunning(true);
}

void RunBridge::switchPower(const PowerProfile& profile)
{
    m_worker.switchPower(profile);
    setRunning(true);
}

void RunBridge::giveBackLeftover()
{
    m_worker.giveBackLeftover();
    setRunning(true);
}

void RunBridge::stop()
{
    m_worker.stop();
    deliver();
}

void RunBridge::deliver()
{
    for (const RunUpdate& update : m_worker.takeUpdates())
        emit updated(update);
    setRunning(m_worker.isRunning());
    // A change reaches the screen by way of a refresh, a layout, a scene update and a paint, each a posted event.
    acknowledgeAfter(4);
}

void RunBridge::acknowledgeAfter(int turnsOfEventLoop)
{
    if (turnsOfEventLoop == 0)
        m_worker.drawn();
    else
        QTimer::singleShot(0, this, [this, turnsOfEventLoop] { acknowledgeAfter(turnsOfEventLoop - 1); });
}

void RunBridge::setRunning(bool running)
{
    if (!running)
        m_clock.stop();
    if (std::exchange(m_isRunning, running) != running)
        emit runningChanged(running);
}

} // namespace jetdyno
