#pragma once

#include "core/charts/chart.h"
#include "core/recording/profile.h"

#include <QWidget>

namespace jetdyno {

/// Where a mean frame goes: a list of bars for the CPU, and one for the GPU, each with the longest first.
class FramePartsView : public QWidget {
    Q_OBJECT

public:
    explicit FramePartsView(QWidget* parent = nullptr);

    void display(const Profile& profile);
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Part {
        QString title;
        double ms = 0;
        SeriesStyle style;
    };

    void paintColumn(QPainter& painter, const QRect& area, Processor processor) const;

    std::map<Processor, std::vector<Part>> m_parts{{Processor::Cpu, {}}, {Processor::Gpu, {}}};
    double m_frameMs = 0;
    bool m_repeats = false;
};

} // namespace jetdyno
