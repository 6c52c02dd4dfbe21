#pragma once

#include "ui/controls/form_section.h"

class QLabel;

namespace jetdyno {

/// Takes the images' place while the workload is a program's launch: which one, and how to see its buffer.
class LaunchSection : public FormSection {
    Q_OBJECT

public:
    explicit LaunchSection(SettingsModel& settings, QWidget* parent = nullptr);

private:
    void showWhatApplies() override;
    void setLayoutOfBuffer(RunSettings& settings, const std::string& text);

    QLabel* m_summary;
    QLabel* m_problem;
};

} // namespace jetdyno
