#include "ui/controls/side_bar.h"

#include "ui/common/availability.h"
#include "ui/controls/measuring_section.h"
#include "ui/controls/power_section.h"
#include "ui/controls/processor_section.h"
#include "ui/controls/workload_section.h"
#include "ui/images/image_panel.h"

#include <QAbstractSpinBox>
#include <QScrollBar>
#include <QVBoxLayout>

namespace jetdyno {

SideBar::SideBar(const Catalogue& catalogue, QWidget* parent)
    : QScrollArea(parent), m_images(new ImagePanel), m_workload(new WorkloadSection(catalogue)),
      m_processors(new ProcessorSection), m_power(new PowerSection), m_measuring(new MeasuringSection)
{
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(10, 8, 4, 4);
    layout->setSpacing(4);
    layout->addWidget(m_images);
    for (FormSection* section : std::initializer_list<FormSection*>{m_workload, m_processors, m_power, m_measuring}) {
        auto* rule = new QFrame;
        rule->setFrameShape(QFrame::HLine);
        rule->setForegroundRole(QPalette::Mid);
        layout->addWidget(rule);
        m_powerRule = section == m_power ? rule : m_powerRule;
        layout->addWidget(section);
        setWhyDisabled(section, tr("The machine has not answered yet"));
        if (section == m_workload)
            connect(section, &FormSection::changed, this, &SideBar::followWorkload);
        connect(section, &FormSection::changed, this, &SideBar::changed);
    }
    layout->addStretch(1);
    m_power->hide();
    m_powerRule->hide();

    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(m_measuring->sizeHint().width() + 22 + verticalScrollBar()->sizeHint().width());

    m_images->setWorkload(workload());
    connect(m_images, &ImagePanel::changed, this, &SideBar::changed);
    connect(m_workload, &WorkloadSection::workloadChosen, this, [this] {
        // Another workload's geometry means nothing to this one.
        Selection fresh = selection();
        fresh.block = fresh.grid = std::nullopt;
        m_processors->display(fresh, workload());
        followWorkload();
    });
}

const Workload& SideBar::workload() const
{
    return m_workload->workload();
}

Selection SideBar::selection() const
{
    if (m_awaitingMachine)
        return *m_awaitingMachine;
    Selection selection;
    m_workload->readInto(selection);
    m_processors->readInto(selection);
    m_power->readInto(selection);
    m_measuring->readInto(selection);
    return selection;
}

Sampling SideBar::sampling() const
{
    return m_measuring->sampling();
}

void SideBar::display(const Selection& selection, const Sampling& sampling)
{
    if (m_awaitingMachine)
        m_awaitingMachine = selection;
    m_workload->display(selection);
    followWorkload();
    m_processors->display(selection, workload());
    m_power->display(selection);
    m_measuring->display(selection, sampling);
}

void SideBar::followWorkload()
{
    Selection chosen;
    m_workload->readInto(chosen);
    Parameters parameters;
    try {
        parameters = workload().completeParameters(chosen.parameters);
    } catch (const InputError&) {
        // A run says what is wrong with them.
        parameters = workload().completeParameters({});
    }
    m_processors->setWhyNotStreamed(workload().whyNotStreamed(parameters));
    m_images->setWorkload(workload(), workload().sceneFor(parameters));
}

void SideBar::setMachine(const Machine& machine, const PowerModes& modes, const std::optional<PowerState>& ownState)
{
    const Selection wanted = selection();
    m_awaitingMachine.reset();
    m_processors->setMachine(machine);
    m_processors->display(wanted, workload());
    if (ownState)
        m_power->setBoard(modes, *ownState);
    m_power->display(wanted);
    m_power->setVisible(m_power->hasModes());
    m_powerRule->setVisible(m_power->hasModes());
    for (FormSection* section : findChildren<FormSection*>())
        setWhyDisabled(section, {});
}

void SideBar::commitTyping()
{
    if (auto* box = qobject_cast<QAbstractSpinBox*>(focusWidget()))
        box->interpretText();
    m_processors->takeCores();
    followWorkload();
}

} // namespace jetdyno
