#pragma once

#include "ui/plots/chart_view.h"

#include <QSplitter>

namespace jetdyno {

QString chartTitle(ChartKind kind);

/// The charts, two at a time: how the times are spread on the left, and where they go on the right.
class ChartsPanel : public QSplitter {
    Q_OBJECT

public:
    explicit ChartsPanel(const ChartView::TrialSource& trials, QWidget* parent = nullptr);

    ChartView& view(ChartKind kind) const { return *m_views.at(kind); }
    void bringForward(ChartKind kind);
    void setOptions(const ChartOptions& options);
    void resetZoom();
    void refresh();

signals:
    void exportRequested(jetdyno::ChartKind kind);

private:
    std::map<ChartKind, ChartView*> m_views;
};

} // namespace jetdyno
