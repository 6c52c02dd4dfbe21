#include "ui/controls/power_section.h"

#include "core/report/power_text.h"
#include "ui/common/qt_text.h"

#include <QAbstractItemView>
#include <QComboBox>

namespace jetdyno {
namespace {

/// The items are "as it is", yes and no.
std::optional<bool> answerOf(const QComboBox& box)
{
    return box.currentIndex() <= 0 ? std::nullopt : std::optional(box.currentIndex() == 1);
}

void showAnswer(QComboBox& box, std::optional<bool> answer)
{
    box.setCurrentIndex(!answer ? 0 : *answer ? 1 : 2);
}

} // namespace

PowerSection::PowerSection(QWidget* parent)
    : FormSection(parent),
      m_mode(makeComboBox("powerMode", tr("The nvpmodel mode to measure in. The board is given back after the run."))),
      m_limits(plainLabel("powerLimits")),
      m_clocks(makeComboBox("clocks", tr("Whether jetson_clocks holds the clocks at the mode's highest"))),
      m_fan(makeComboBox("fan", tr("Whether the fan runs at full speed")))
{
    m_limits->setForegroundRole(QPalette::PlaceholderText);
    m_clocks->addItems({QString(), tr("lock"), tr("unlock")});
    m_fan->addItems({tr("as it is"), tr("full speed"), tr("automatic")});
    addRow(makeHeading(tr("Power")), {m_mode});
    addWide(m_limits);
    addRow(tr("Clocks"), {m_clocks});
    addRow(tr("Fan"), {m_fan});
    for (QComboBox* box : {m_mode, m_clocks, m_fan})
        connect(box, &QComboBox::activated, this, &FormSection::changed);
    connect(m_mode, &QComboBox::currentIndexChanged, this, &PowerSection::describeChoice);
}

void PowerSection::setBoard(const PowerModes& modes, const PowerState& state)
{
    const std::optional<int> chosen = chosenMode();
    m_modes = modes;
    m_state = state;
    m_mode->clear();
    m_mode->addItem(state.modeId ? tr("as it is: %1").arg(toQt(modes.titleOf(*state.modeId))) : tr("as it is"));
    for (const PowerMode& mode : modes.modes) {
        const QString title = toQt(modes.titleOf(mode.id));
        m_mode->addItem(modes.needsReboot(mode, state.modeId) ? tr("%1, needs a reboot").arg(title) : title, mode.id);
        m_mode->setItemData(m_mode->count() - 1, plainTooltip(toQt(describeLimits(mode))), Qt::ToolTipRole);
    }
    m_mode->view()->setMinimumWidth(m_mode->view()->sizeHintForColumn(0) + 24);
    m_mode->setCurrentIndex(std::max(m_mode->findData(chosen.value_or(-1)), 0));
    m_clocks->setItemText(0, !state.clocksLocked   ? tr("as they are")
                             : *state.clocksLocked ? tr("as they are: locked")
                                                   : tr("as they are: not locked"));
    describeChoice();
}

std::optional<int> PowerSection::chosenMode() const
{
    return m_mode->currentIndex() > 0 ? std::optional(m_mode->currentData().toInt()) : std::nullopt;
}

void PowerSection::describeChoice()
{
    const PowerMode* mode = m_modes.find(chosenMode() ? chosenMode() : m_state.modeId);
    QString text = mode != nullptr ? toQt(describeLimits(*mode)) + "." : QString();
    if (mode != nullptr && m_modes.needsReboot(*mode, m_state.modeId))
        text += tr(" Run keeps the trials pending until you have rebooted into it.");
    m_limits->setText(text);
    m_limits->setHidden(text.isEmpty());
}

void PowerSection::readInto(Selection& selection) const
{
    if (hasModes())
        selection.power = {chosenMode(), answerOf(*m_clocks), answerOf(*m_fan)};
}

void PowerSection::display(const Selection& selection)
{
    m_mode->setCurrentIndex(std::max(m_mode->findData(selection.power.modeId.value_or(-1)), 0));
    showAnswer(*m_clocks, selection.power.lockClocks);
    showAnswer(*m_fan, selection.power.fullFan);
}

} // namespace jetdyno
