#pragma once

#include "core/workload/selection.h"
#include "ui/controls/form_section.h"

namespace jetdyno {

class CheckGroup;

/// The workload, and the controls for whatever parameters and variants it declares.
class WorkloadSection : public FormSection {
    Q_OBJECT

public:
    explicit WorkloadSection(const Catalogue& catalogue, QWidget* parent = nullptr);

    const Workload& workload() const;
    void readInto(Selection& selection) const;
    /// A workload or value that this release does not know gives way to the default.
    void display(const Selection& selection);

signals:
    /// By the user; changed() follows.
    void workloadChosen();

private:
    void rebuild();
    void addParameter(const Parameter& parameter);

    const Catalogue& m_catalogue;
    QComboBox* m_workload;
    CheckGroup* m_variants;
    /// The last that was shown. It follows the catalogue in the list.
    OwnKernel m_own;
    std::map<std::string, QComboBox*> m_parameters;
};

} // namespace jetdyno
