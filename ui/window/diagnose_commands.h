#pragma once

#include "ui/findings/findings_panel.h"

#include <QObject>

namespace jetdyno {

class ImagePanel;
class KernelCommands;
class ReplayCommands;
class ResultsView;
class WindowModel;
struct WindowActions;

/// Diagnose, a finding's Try It, and the guided cases.
class DiagnoseCommands : public QObject {
    Q_OBJECT

public:
    DiagnoseCommands(WindowModel& model, WindowActions& actions, ResultsView& results, ImagePanel& images,
                     KernelCommands& kernels, ReplayCommands& replays, std::optional<SceneSpec> caseScene);

    void enableActions();

signals:
    void openRequested(const QStringList& paths);

private:
    void diagnose();
    void tryFix(const FixToTry& fix);
    void measureCase(const GuidedCase& guided);

    WindowModel& m_model;
    ResultsView& m_results;
    ImagePanel& m_images;
    KernelCommands& m_kernels;
    ReplayCommands& m_replays;
    /// In place of the guided cases' own.
    std::optional<SceneSpec> m_caseScene;
    WindowActions& m_actions;
};

} // namespace jetdyno
