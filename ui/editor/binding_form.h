#pragma once

#include "core/user_kernel/binding.h"
#include "core/workload/workload.h"

#include <QScrollArea>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace jetdyno {

class KernelDocument;

/// A field for each argument of the kernel and for the rest of its binding. An empty one shows what is proposed.
class BindingForm : public QScrollArea {
    Q_OBJECT

public:
    explicit BindingForm(const Catalogue& catalogue, QWidget* parent = nullptr);

    /// With inputs, it also says what each argument comes to.
    void display(const KernelDocument& document, const std::optional<InputRecord>& inputs);
    /// Throws InputError.
    Binding binding() const;

signals:
    /// By the user.
    void edited();
    void kernelChosen(const std::string& name);
    void referenceFileRequested();
    void presentVersionChosen();

private:
    struct ArgumentRow {
        std::string name;
        QLineEdit* field;
        QLabel* value;
    };

    QLineEdit* makeField(const QString& objectName, const QString& help);
    QLineEdit* addField(const char* objectName, const QString& label, const QString& help);
    QComboBox* addChoice(const char* objectName, const QString& label, const QString& help);
    void addReferenceRow(const Catalogue& catalogue);
    void displayArguments(const KernelDocument& document, const std::optional<InputRecord>& inputs);

    QFormLayout* m_form;
    QComboBox* m_kernel = nullptr;
    QComboBox* m_launcher = nullptr;
    QComboBox* m_cpu = nullptr;
    std::vector<ArgumentRow> m_arguments;
    QLineEdit* m_flags = nullptr;
    QLineEdit* m_block = nullptr;
    QLineEdit* m_grid = nullptr;
    QLineEdit* m_shared = nullptr;
    QLineEdit* m_reference = nullptr;
    QCheckBox* m_races = nullptr;
    QLineEdit* m_tolerance = nullptr;
    QLineEdit* m_sizeMultiple = nullptr;
    QLineEdit* m_deadline = nullptr;
    Binding m_shown;
    /// The launcher whose parameters the rows are; empty if they are the kernel's.
    std::string m_rowsLauncher;
};

} // namespace jetdyno
