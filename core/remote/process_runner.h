#pragma once

#include "core/remote/runner_link.h"

namespace jetdyno {

/// Measures in a jetdyno-runner, here or on a remote board, and starts another whenever that has ended.
/// A kernel that takes the runner down fails its own trial, and its rivals start again. If the link to a board
/// drops, the unfinished trials of a run fail, and anything else throws LinkLost.
class ProcessRunner : public Runner, private RemoteBoard {
public:
    /// Throws InputError, or RunnerMissing.
    ProcessRunner(RunnerCommand command, std::optional<int> gpuIndex);

    const Machine& machine() const override { return m_machine; }
    const Ceilings& ceilings() override;
    KernelResources kernelResources(const Config& config, const InputRecord& inputs) override;
    KernelBuild build(const KernelSource& source) override;
    RemoteBoard* remoteBoard() override { return m_command.host.empty() ? nullptr : this; }
    void compileAhead(const std::vector<Config>& configs, const InputRecord& inputs) override;
    void reserve(const Config& config, const InputRecord& inputs) override;
    void readBoardThrough(SensorSource source) override { m_privilegedSensors = std::move(source); }
    std::vector<Trial> run(const RunRequest& request, RunObserver& observer) override;

private:
    void prepare(const PowerProfile& profile, SensorUse sensors) override;
    void giveBack() override;
    void giveBackLeftover() override;

    RunnerLink& link();
    Message call(const Json& request, const OwnKernel& own = {});
    /// For a request whose answer describes the machine anew.
    void change(const Json& request);
    LinkLost lost(const std::exception& cause) const;

    RunnerCommand m_command;
    std::optional<int> m_gpuIndex;
    std::unique_ptr<RunnerLink> m_link;
    Machine m_machine;
    Ceilings m_ceilings;
    SensorSource m_privilegedSensors;
    /// The last request for a power profile that succeeded, which a new link must repeat.
    Json m_prepared;
    /// A sweep asks for thousands, of a few kernels.
    std::map<std::string, KernelResources> m_resources;
};

} // namespace jetdyno
