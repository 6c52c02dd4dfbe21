#include "ui/program/rerun_dialog.h"

#include "core/commands/program.h"
#include "ui/common/dialog.h"
#include "ui/common/qt_text.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>

namespace jetdyno {
namespace {

/// With what does not print written out, so that no part of a stored command can hide behind it.
QString spelledOut(const std::string& text)
{
    QString shown;
    for (const QChar letter : toQt(text)) {
        shown += letter.isPrint() || letter.isSurrogate()
                     ? QString(letter)
                     : QString("\\u%1").arg(static_cast<int>(letter.unicode()), 4, 16, QChar('0'));
    }
    return shown;
}

} // namespace

bool askToRunAgain(const Recording& recording, QWidget* parent)
{
    Dialog dialog(parent);
    dialog.setObjectName("rerunDialog");
    dialog.setWindowTitle(QObject::tr("Run the Program Again?"));
    auto* command = new QPlainTextEdit(spelledOut(toText(recording.program)) +
                                       QObject::tr("\n\nin %1").arg(spelledOut(recording.program.folder)));
    command->setObjectName("rerunCommand");
    command->setAccessibleName(QObject::tr("Command"));
    command->setReadOnly(true);
    command->setTabChangesFocus(true);
    command->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(QObject::tr("&Run It"), QDialogButtonBox::AcceptRole)->setObjectName("agreeToRerun");
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(plainLabel("rerunText", spelledOut(describeReruns(recording))));
    layout->addWidget(command, 1);
    layout->addWidget(plainLabel(
        "rerunAdvice", QObject::tr("It runs with your rights, and writes whatever it usually writes. If the session is "
                                   "from someone else, go on only if you trust this command.")));
    layout->addWidget(buttons);
    // Enter on a kernel leads here, and must not also agree.
    buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    dialog.resize(QSize(40, 15) * dialog.fontMetrics().height());
    return dialog.exec() == QDialog::Accepted;
}

} // namespace jetdyno
