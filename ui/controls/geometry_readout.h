#pragma once

#include "core/diagnose/launch_check.h"

#include <QWidget>

class QLabel;

namespace jetdyno {

struct VariantLaunch {
    std::string variant;
    LaunchCheck check;
    /// Unset while the kernel is not compiled, and a typical count is assumed.
    std::optional<int> registers;
    /// Worth saying only for a pipeline; otherwise 0.
    double memoryBytes = 0;
};

/// Says what the block and grid will do, before anything is launched.
class GeometryReadout : public QWidget {
    Q_OBJECT

public:
    explicit GeometryReadout(QWidget* parent = nullptr);

    /// Gives the figures of the first, and the gravest finding of any.
    void display(const std::vector<VariantLaunch>& launches);
    void displayText(const QString& text);

protected:
    void changeEvent(QEvent* event) override;

private:
    void colourFinding();

    QLabel* m_figures;
    QLabel* m_finding;
    bool m_findingIsFatal = false;
};

} // namespace jetdyno
