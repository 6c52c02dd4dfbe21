#include "ui/bridge/run_bridge.h"

namespace jetdyno {

namespace {

/// A continuous run is long, and drawing competes with it for the processors.
constexpr int continuousDrawingMs = 250;

} // namespace

RunBridge::RunBridge(const Catalogue& catalogue, RunnerFactory factory, QObject* parent)
    : QObject(parent), m_worker(catalogue, std::move(factory), [this] { emit woken(); })
{

    connect(this, &RunBridge::woken, this, &RunBridge::deliver, Qt::QueuedConnection);
    connect(&m_clock, &QTimer::timeout, this, &RunBridge::deliver);
}

void RunBridge::perform(WorkerCommand command, const Sampling& sampling)
{
    if (sampling.quiet)
        m_clock.stop();
    else
        m_clock.start(sampling.isContinuous() ? continuousDrawingMs : 50);
    m_worker.perform(std::move(command));
    setRunning(true);
}

void RunBridge::restorePower(bool includesStale)
{
    m_worker.restorePower(includesStale);
    setRunning(true);
}

void RunBridge::releaseProgram()
{
    m_worker.releaseProgram();
    setRunning(true);
}

void RunBridge::stop(bool discardsPlan)
{
    m_worker.stop(discardsPlan);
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
