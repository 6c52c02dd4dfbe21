#pragma once

#include "app/cli/run_watcher.h"
#include "app/run_options.h"
#include "core/measure/rig.h"
#include "core/session/plan.h"

namespace jetdyno::cli {

/// Settles which images to load, and refuses what the workload cannot take before any is loaded.
ImageSource chooseImages(const RunOptions& options, const Workload& workload);

/// What the commands that measure have in common, from the checks beforehand to giving the board back.
class Measuring {
public:
    /// With a host, on that board.
    Measuring(const std::string& host, std::optional<int> gpuIndex, RunFiles files);

    const Machine& machine() const { return m_machine; }
    const RunFiles& files() const { return m_files; }
    Rig& rig() { return m_rig; }
    RunWatcher& watcher() { return m_watcher; }

    /// Gives the trials a session in the data folder, unless they have one.
    void requireSession();
    /// Also refuses whatever about the plan is wrong, so that no password is asked for in vain.
    ImageSet load(const ImageSource& images, const Selection& selection);

    /// Throws RebootNeeded.
    std::vector<Trial> run(const Plan& plan);

    /// Writes the files, gives the board back, and returns the exit status for these trials.
    int finish(const TrialList& trials);

    /// "jetdyno-cli resume ...", with the files that were asked for.
    std::string resumeCommand() const;
    /// For a plan of which nothing can be measured before a reboot. Returns the exit status.
    int reportPending(const Plan& plan, bool asJson) const;

private:
    /// Says how it is bound, and what the compiler makes of it, which needs no GPU.
    void introduce(const UserKernel& kernel, const InputRecord& inputs);

    Rig m_rig;
    RunFiles m_files;
    Machine m_machine;
    RunWatcher m_watcher;
    std::set<std::string> m_stated;
    bool m_hasIntroduced = false;
};

/// Measures what is left of a tuning whose plan is in the session, and reports on all of it.
int continueTuning(Measuring& measuring, Plan plan, ImageSet inputs, bool asJson);

} // namespace jetdyno::cli
