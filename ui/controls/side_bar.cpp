#include "ui/controls/side_bar.h"

#include "ui/common/availability.h"
#include "ui/controls/launch_section.h"
#include "ui/controls/processor_section.h"
#include "ui/controls/run_sections.h"
#include "ui/controls/workload_section.h"
#include "ui/images/image_panel.h"

#include <QScrollBar>
#include <QVBoxLayout>

namespace jetdyno {

SideBar::SideBar(SettingsModel& settings, QWidget* parent)
    : QScrollArea(parent), m_settings(settings), m_images(new ImagePanel), m_launch(new LaunchSection(settings)),
      m_processors(new ProcessorSection(settings))
{
    auto* power = new PowerSection(settings);
    m_sections = {new WorkloadSection(settings), m_processors, power, new MeasuringSection(settings)};

    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(10, 8, 4, 4);
    layout->setSpacing(4);
    layout->addWidget(m_images);
    layout->addWidget(m_launch);
    for (FormSection* section : m_sections) {
        auto* rule = new QFrame;
        rule->setFrameShape(QFrame::HLine);
        rule->setForegroundRole(QPalette::Mid);
        layout->addWidget(rule);
        layout->addWidget(section);
        if (section == power)
            m_powerWidgets = {rule, power};
    }
    layout->addStretch(1);

    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(m_sections.back()->sizeHint().width() + 22 + verticalScrollBar()->sizeHint().width());

    connect(&settings, &SettingsModel::changed, this, &SideBar::display);
    // Other images are an edit like any other.
    connect(m_images, &ImagePanel::changed, this, [this] { m_settings.edit([](RunSettings&) {}); });
    display();
}

void SideBar::display()
{
    const bool isReplayed = m_settings.isReplayed();
    // A launch takes no images, so they wait as for the first workload.
    if (isReplayed)
        m_images->setWorkload(m_settings.catalogue().front(), std::nullopt);
    else
        m_images->setWorkload(m_settings.workload(), m_settings.workload().sceneFor(m_settings.usableParameters()));
    m_images->setHidden(isReplayed);
    m_launch->setVisible(isReplayed);
    m_launch->display();
    m_settings.setInputs(m_images->inputs());
    for (FormSection* section : m_sections) {
        setWhyDisabled(section, reasonIf(!m_settings.machine(), tr("The machine has not answered yet")));
        section->display();
    }
    for (QWidget* widget : m_powerWidgets)
        widget->setVisible(!m_settings.board().modes.modes.empty());
}

void SideBar::commitTyping()
{
    m_launch->commitTyping();
    for (FormSection* section : m_sections)
        section->commitTyping();
}

} // namespace jetdyno
