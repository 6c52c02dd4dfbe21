#include "ui/controls/launch_section.h"

#include "core/recording/sources.h"
#include "ui/common/qt_text.h"

#include <QComboBox>
#include <QLineEdit>

namespace jetdyno {

LaunchSection::LaunchSection(SettingsModel& settings, QWidget* parent)
    : FormSection(settings, parent), m_summary(plainLabel("launchSummary")), m_problem(plainLabel("bufferProblem"))
{
    const auto layoutIn = [](const RunSettings& all) {
        const SharedLaunch launch = recordedLaunchOf(all.selection.source);
        return launch && launch->package.layout ? toText(*launch->package.layout) : std::string();
    };
    QComboBox* buffer = makeTextBox(
        "buffer", tr("How to show the buffer that the kernel writes: WxH:TYPE, and :PITCH after it if need be"), true,
        {layoutIn, [this](RunSettings& all, const std::string& text) { setLayoutOfBuffer(all, text); }});
    buffer->addItems({"", "1920x1080:gray8", "1920x1080:rgb8", "1280x720:rgb8"});
    buffer->lineEdit()->setPlaceholderText(tr("such as 1920x1080:rgb8"));
    // A long name must not widen the side bar.
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    addWide(makeHeading(tr("Recorded launch")));
    addWide(m_summary);
    addRow(tr("Buffer"), {buffer});
    addWide(m_problem);
    m_problem->hide();
}

void LaunchSection::setLayoutOfBuffer(RunSettings& settings, const std::string& text)
{
    const SharedLaunch launch = recordedLaunchOf(settings.selection.source);
    if (!launch)
        return;
    try {
        LaunchPackage package = launch->package;
        package.layout = text.empty() ? std::nullopt : std::optional(parseBufferLayout(text));
        settings.selection.source = openLaunch(std::move(package));
        m_problem->hide();
    } catch (const InputError& error) {
        m_problem->setText(toQt(asSentence(error.what())));
        m_problem->show();
    }
}

void LaunchSection::showWhatApplies()
{
    const SharedLaunch launch = recordedLaunchOf(model().selection().source);
    if (!launch)
        return m_problem->hide();
    const LaunchPackage& package = launch->package;
    const QString name = toQt(package.kernel.name);
    m_summary->setText(tr("%1, on the program's own data. The program launches it with block %2 and grid %3.")
                           .arg(fontMetrics().elidedText(name, Qt::ElideRight, 30 * fontMetrics().height()),
                                toQt(toText(package.geometry.block)), toQt(toText(package.geometry.grid))));
    m_summary->setToolTip(plainTooltip(name));
}

} // namespace jetdyno
