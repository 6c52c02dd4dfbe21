#pragma once

#include "core/board/board_sensors.h"
#include "core/measure/backend.h"
#include "core/measure/referee.h"
#include "core/measure/reference_cache.h"
#include "core/measure/runner.h"
#include "core/workload/workload.h"

#include <set>

namespace jetdyno {

/// Measures in this process. Only the rival whose turn it is holds working buffers, so a race needs no more memory
/// than its largest entrant.
class LocalRunner : public Runner {
public:
    using Builder = std::function<KernelBuild(const KernelSource&)>;

    /// `gpu` may be null; `host` then says why. The catalogue must outlive the runner.
    LocalRunner(const Catalogue& catalogue, Machine host, std::unique_ptr<Backend> cpu, std::unique_ptr<Backend> gpu,
                Builder builder = {});

    const Machine& machine() const override { return m_machine; }
    const Ceilings& ceilings() override;
    KernelResources kernelResources(const Config& config, const InputRecord& inputs) override;
    KernelBuild build(const KernelSource& source) override
    {
        return m_builder ? m_builder(source) : Runner::build(source);
    }
    void compileAhead(const std::vector<Config>& configs, const InputRecord& inputs) override;
    void reserve(const Config& config, const InputRecord& inputs) override;
    void readBoardThrough(SensorSource source) override { m_privilegedSensors = std::move(source); }
    std::vector<Trial> run(const RunRequest& request, RunObserver& observer) override;

private:
    std::unique_ptr<Job> plan(const Config& config, const InputRecord& inputs) const;
    Backend& backendFor(const Config& config) const;
    std::shared_ptr<Referee> refereeFor(const RunRequest& request, const Job& job, RunObserver& observer);
    SensorSource allSensors();
    Conditions conditionsFor(const RunRequest& request, const SensorReport& sensors) const;
    void measureCeilingsOnce(Backend& backend);
    void releaseBuffersExcept(const Backend* kept);
    void requireMemory(const Job& job, const std::vector<Config>& configs, double extraHostBytes);
    void requireFreeMemory(const Job& job, const Config& config, double extraHostBytes) const;

    const Catalogue& m_catalogue;
    Machine m_machine;
    std::unique_ptr<Backend> m_cpu;
    std::unique_ptr<Backend> m_gpu;
    Ceilings m_ceilings;
    std::set<const Backend*> m_haveCeilings;
    Builder m_builder;
    ReferenceCache m_references;
    /// It has worked out what a user's kernel should give, which a sweep must not wait for at every point.
    std::shared_ptr<Referee> m_userReferee;
    JobIdentity m_userJob;
    BoardSensors m_boardSensors;
    SensorSource m_privilegedSensors;
};

} // namespace jetdyno
