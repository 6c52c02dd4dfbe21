#include "ui/program/recording_comparison.h"

#include "ui/common/await_work.h"
#include "ui/common/dialog.h"
#include "ui/common/qt_text.h"
#include "ui/program/text_table_view.h"

#include <QBoxLayout>
#include <QDialogButtonBox>

namespace jetdyno {

void showRecordingComparison(const Recording& before, const QString& beforeName, const Recording& after,
                             const QString& afterName, QWidget* parent)
{
    const TextTable rows = comparisonTable(awaitWork([&] { return compareRecordings(before, after); }));
    auto* dialog = new Dialog(parent);
    dialog->setObjectName("recordingComparison");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Compare Recordings"));

    const QStringList frame = toQtList(rows.at(1));
    QLabel* headline = plainLabel("comparedFrames", QString("%1: %2 → %3").arg(frame[0], frame[1], frame[2]) +
                                                        (frame[3].isEmpty() ? "." : ", " + frame[3] + "."));
    makeBold(headline, 1.2);
    QLabel* sides =
        plainLabel("comparedRecordings",
                   QObject::tr("A is %1 in %2, and B is %3 in %4. A kernel's time is that of its median launch.")
                       .arg(toQt(before.program.name()), beforeName, toQt(after.program.name()), afterName));
    auto* table = new TextTableView("comparedTimes", QObject::tr("Times of both recordings"));
    table->display(rows);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);

    auto* layout = new QVBoxLayout(dialog);
    for (QWidget* widget : std::initializer_list<QWidget*>{headline, sides, table, buttons})
        layout->addWidget(widget);
    dialog->resize(QSize(42, 30) * dialog->fontMetrics().height());
    dialog->open();
}

} // namespace jetdyno
