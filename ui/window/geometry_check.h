#pragma once

#include "ui/bridge/run_update.h"

namespace jetdyno {

class RunWorker;
class SideBar;

/// Keeps the side bar's readout of the launch in step with its settings. It measures nothing.
class GeometryCheck {
public:
    GeometryCheck(SideBar& sideBar, RunWorker& worker) : m_sideBar(sideBar), m_worker(worker) {}

    /// Has the worker compile the kernels whose registers are not yet known.
    void refresh(const std::optional<Machine>& machine);
    void learn(const std::map<std::string, KernelResources>& resources)
    {
        m_resources.insert(resources.begin(), resources.end());
    }
    void forget() { m_resources.clear(); }

private:
    SideBar& m_sideBar;
    RunWorker& m_worker;
    /// By kernelKey().
    std::map<std::string, KernelResources> m_resources;
};

} // namespace jetdyno
