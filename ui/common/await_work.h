#pragma once

#include <QCoreApplication>
#include <QThread>

#include <future>

namespace jetdyno {

/// Does work of a second or so on another thread. The window goes on painting meanwhile, and input waits.
template <class Work>
auto awaitWork(const Work& work)
{
    auto result = std::async(std::launch::async, work);
    while (result.wait_for(std::chrono::milliseconds(40)) != std::future_status::ready) {
        // Before the event loop runs there is nothing to paint, and the window is only half set up.
        if (QThread::currentThread()->loopLevel() > 0)
            QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents);
    }
    return result.get();
}

} // namespace jetdyno
