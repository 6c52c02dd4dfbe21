#include "app/window/script.h"

#include "app/run_outputs.h"
#include "core/session/session.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "kernels/catalogue.h"
#include "ui/common/qt_text.h"
#include "ui/controls/side_bar.h"
#include "ui/preview/preview_panel.h"
#include "ui/window/results_view.h"

#include <QAction>
#include <QApplication>
#include <QBuffer>

namespace jetdyno {

Script::Script(MainWindow& window, const WindowOptions& options) : m_window(window), m_options(options)
{
    const auto advanceSoon = [this] { QTimer::singleShot(0, this, &Script::advance); };
    connect(&window, &MainWindow::stateChanged, this, advanceSoon);
}

void Script::advance()
{
    const bool cannotStart = !m_window.controller().machine() && !m_window.lastProblem().empty();
    if (m_step == Step::Done || (!m_window.isIdle() && !cannotStart))
        return;
    try {
        if (m_step == Step::Starting && begin())
            return;
        if (m_step == Step::Running)
            saveResults();
    } catch (const InputError& error) {
        m_window.report(error.what());
    }
    m_step = Step::Done;
    // Long enough for the last change to be laid out.
    if (!m_options.screenshot.empty())
        QTimer::singleShot(100, this, &Script::takeScreenshotAndExit);
}

bool Script::begin()
{
    if (!m_window.lastProblem().empty() && (m_window.session().trials().empty() || !m_window.controller().machine()))
        return false;
    // The controls would quietly give way on what this machine cannot do.
    if (std::optional<Selection> selection = m_options.startup.selection) {
        selection->own = m_window.sideBar().selection().own;
        // A user's kernel can be looked at without a GPU.
        if (!selection->own.isSet() || m_options.runAtOnce)
            requireExpandable(*selection, builtInWorkloads(), *m_window.controller().machine());
    }
    if (!m_options.runAtOnce)
        return false;
    if (!m_options.run.files.session.empty())
        requireAppendable(m_options.run.files.session, *m_window.controller().machine());
    m_step = Step::Running;
    // Another machine's session makes way for a new one.
    connect(&m_window.session().model(), &TrialModel::modelReset, this, [this] { m_trialsBefore = 0; });
    m_trialsBefore = m_window.session().trials().size();
    const Sampling& sampling = m_options.run.sampling;
    m_window.results().showEditor(false);
    const std::string action = !m_options.action.empty() ? m_options.action : sampling.coldStart ? "coldStart" : "run";
    if (startsWith(action, "case-"))
        m_window.controller().machine().value_or(Machine{}).requireGpu();
    if (sampling.sanitize && m_options.action.empty())
        m_window.controller().runWith(sampling);
    else
        m_window.findChild<QAction*>(toQt(action))->trigger();
    return true;
}

void Script::saveResults()
{
    // The window only offers the way on, but a script needs to hear that nothing was measured.
    if (!m_options.screenshot.empty())
        requireReachable(m_options.run.selection.power, m_window.controller().board().modes,
                         m_window.controller().board().state);
    TrialList trials = m_window.results().shownTrialList();
    if (const std::optional<TuneMark> mark = trials.empty() ? std::nullopt : trials.back()->tune)
        trials = trialsOfPlan(listOf(m_window.session().trials()), mark->planId);
    if (m_window.session().trials().size() == m_trialsBefore)
        return;
    m_anyTrialFailed =
        std::any_of(trials.begin(), trials.end(), [](const Trial* trial) { return trial->failure.has_value(); });
    // An experiment may well fail, and only what the user asked for counts.
    if (m_options.action == "diagnose")
        m_anyTrialFailed = trials.front()->failure.has_value();
    const auto& sides = m_window.results().previews().outputs().sides;
    const auto side = sides.find(trials.back()->config.processor);
    const bool isLastOutput = side != sides.end() && side->second.config == trials.back()->config;
    writeRunFiles(m_options.run.files, *m_window.session().machine(), trials,
                  isLastOutput ? side->second.image : nullptr, m_window.results().previews().outputs().heldAgainst);
}

void Script::takeScreenshotAndExit()
{
    std::string problem = m_window.lastProblem();
    QBuffer picture;
    m_window.grab().save(&picture, "PNG");
    try {
        writeFile(m_options.screenshot, picture.data().toStdString());
    } catch (const InputError& error) {
        problem = error.what();
    }
    if (!problem.empty())
        std::fprintf(stderr, "error: %s\n", problem.c_str());
    // A recorded session is worth a picture even where its images are gone.
    const bool showsSession = !m_options.runAtOnce && !m_window.session().trials().empty();
    QApplication::exit(!problem.empty() && !showsSession ? 2 : m_anyTrialFailed ? 1 : 0);
}

} // namespace jetdyno
