#pragma once

#include "core/charts/call_timeline.h"

#include <QWidget>

namespace jetdyno {

/// Names the colours that a timeline has.
class TimelineLegend : public QWidget {
public:
    using QWidget::QWidget;

    void display(const CallTimeline& timeline);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Activity> m_activities;
};

} // namespace jetdyno
