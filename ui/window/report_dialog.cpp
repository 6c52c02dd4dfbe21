#include "ui/window/report_dialog.h"

#include "ui/common/availability.h"
#include "ui/common/qt_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QPushButton>

namespace jetdyno {

ReportDialog::ReportDialog(bool hasSource, bool hasProgram, QWidget* parent) : Dialog(parent)
{
    setObjectName("reportDialog");
    setWindowTitle(tr("Report"));
    QLabel* lead = plainLabel("reportLead");
    lead->setText(tr("The report holds the charts, findings and conditions of the selected trials' runs and of any "
                     "recordings, and the command "
                     "that repeats them. It leaves out these, unless you check them:"));
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(lead);

    const std::array titles{tr("The machine's &host name"), tr("The files' &folders"),
                            tr("Small copies of the &images"), tr("The kernel's s&ource"),
                            tr("The program's co&mmand and environment")};
    for (const Private part : allValues<Private>()) {
        QCheckBox* box = m_boxes[part] = new QCheckBox(titles.at(static_cast<std::size_t>(part)));
        box->setObjectName("with-" + toQt(nameOf(part)));
        layout->addWidget(box);
    }
    setWhyDisabled(m_boxes[Private::Source], reasonIf(!hasSource, tr("These trials ran no kernel of yours")));
    setWhyDisabled(m_boxes[Private::Command], reasonIf(!hasProgram, beforeAnyRecording()));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* save = buttons->addButton(tr("&Save…"), QDialogButtonBox::AcceptRole);
    QPushButton* copy = buttons->addButton(tr("&Copy for a Forum"), QDialogButtonBox::ActionRole);
    save->setObjectName("saveReport");
    copy->setObjectName("copyReport");
    connect(copy, &QPushButton::clicked, this, [this] {
        m_wantsClipboard = true;
        accept();
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    layout->addWidget(buttons);
    save->setDefault(true);
}

std::set<Private> ReportDialog::included() const
{
    std::set<Private> parts;
    for (const auto& [part, box] : m_boxes) {
        if (box->isChecked())
            parts.insert(part);
    }
    return parts;
}

} // namespace jetdyno
