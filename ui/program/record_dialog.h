#pragma once

#include "core/trial/recording.h"
#include "ui/common/dialog.h"

class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace jetdyno {

class SettingsModel;

/// Asks for a program to record. On a Jetson it also edits the settings' power profile.
class RecordDialog : public Dialog {
    Q_OBJECT

public:
    RecordDialog(const Program& initial, std::optional<double> durationMs, SettingsModel& settings, QWidget* parent);

    /// Throws InputError, but not once the dialog has been accepted.
    Program program() const;
    std::optional<double> durationMs() const;

    void accept() override;

private:
    void addPathRow(QFormLayout& form, const QString& label, QLineEdit* field, bool canBrowse);
    void browseFor(QLineEdit& field);

    QLineEdit* m_command;
    QLineEdit* m_folder;
    QPlainTextEdit* m_environment;
    QDoubleSpinBox* m_duration;
    QLabel* m_problem;
};

} // namespace jetdyno
