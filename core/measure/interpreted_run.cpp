#include "core/measure/interpreted_run.h"

#include "core/measure/forwarding_observer.h"

namespace jetdyno {
namespace {

class Interpreter : public ForwardingObserver {
public:
    Interpreter(const RunRequest& request, const Workload& workload, RunObserver& observer)
        : ForwardingObserver(observer), m_request(request), m_workload(workload)
    {
    }

    void outputChecked(const Trial& trial, const SharedImage& output) override
    {
        Trial shown = trial;
        shown.result = m_results[trial.rival] =
            m_workload.interpret(m_request.inputs, trial.config.parameters, output->view());
        next().outputChecked(shown, output);
    }

    void trialFinished(const Trial& trial) override { next().trialFinished(completed(trial)); }

    Trial completed(Trial trial) const
    {
        if (trial.failure || m_results.count(trial.rival) == 0)
            return trial;
        Result& result = trial.result.emplace(m_results.at(trial.rival));
        result.points = {};
        if (trial.tune)
            result.matches = {};
        return trial;
    }

private:
    const RunRequest& m_request;
    const Workload& m_workload;
    std::map<int, Result> m_results;
};

} // namespace

std::vector<Trial> runAndInterpret(Runner& runner, const RunRequest& request, const Catalogue& catalogue,
                                   RunObserver& observer)
{
    if (request.configs.empty() || !workloadOf(request.configs.front(), catalogue).interpret)
        return runner.run(request, observer);
    Interpreter interpreter(request, workloadOf(request.configs.front(), catalogue), observer);
    std::vector<Trial> trials = runner.run(request, interpreter);
    for (Trial& trial : trials)
        trial = interpreter.completed(std::move(trial));
    return trials;
}

} // namespace jetdyno
