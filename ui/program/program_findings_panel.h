#pragma once

#include "core/diagnose/program_findings.h"

#include <QScrollArea>

class QPushButton;

namespace jetdyno {

class Card;

/// The causes of a recorded program's slowness, a card each, and then what the recording could not see.
class ProgramFindingsPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit ProgramFindingsPanel(QWidget* parent = nullptr);

    void display(const Recording& recording, const Profile& profile, const ProgramExplanation& explanation);
    /// An empty reason allows it.
    void setWhyNotTry(const QString& reason);

signals:
    void tryRequested(const jetdyno::ProgramFinding& finding);

private:
    void keepInSight(const ProgramFinding& finding, QWidget* widget);
    Card* makeCard(const Recording& recording, const Profile& profile, const ProgramFinding& finding);

    std::vector<QPushButton*> m_tryButtons;
    QString m_whyNotTry;
    /// The id and the kernel of the finding whose fix was last tried, which is kept in sight.
    std::pair<std::string, int> m_tried;
};

} // namespace jetdyno
