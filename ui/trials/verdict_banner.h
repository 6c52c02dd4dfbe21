#pragma once

#include "core/report/verdict.h"

#include <QFrame>

class QLabel;

namespace jetdyno {

/// The answer, before any chart.
class VerdictBanner : public QFrame {
    Q_OBJECT

public:
    explicit VerdictBanner(QWidget* parent = nullptr);

    void display(const TrialList& trials);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_headline;
    QLabel* m_detail;
    std::optional<Processor> m_winner;
};

} // namespace jetdyno
