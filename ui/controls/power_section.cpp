#include "core/summary/board_text.h"
#include "ui/common/qt_text.h"
#include "ui/controls/run_sections.h"

#include <QAbstractItemView>
#include <QComboBox>

namespace jetdyno {

PowerSection::PowerSection(SettingsModel& settings, QWidget* parent)
    : FormSection(settings, parent), m_limits(plainLabel("powerLimits"))
{
    // The items are "as it is", yes and no.
    const auto answer = [](std::optional<bool> PowerProfile::*member) {
        return Link<int>{[member](auto& all) {
                             return !(all.selection.power.*member) ? 0 : all.selection.power.*member == true ? 1 : 2;
                         },
                         [member](auto& all, int index) {
                             all.selection.power.*member = index == 0 ? std::nullopt : std::optional(index == 1);
                         }};
    };
    m_mode = makeComboBox(
        "powerMode", tr("The nvpmodel mode to measure in. The board is given back after the run."),
        {[this](auto& all) { return std::max(m_mode->findData(all.selection.power.modeId.value_or(-1)), 0); },
         [this](auto& all, int index) {
             all.selection.power.modeId = index > 0 ? std::optional(m_mode->itemData(index).toInt()) : std::nullopt;
         }});
    m_clocks = makeComboBox("clocks", tr("Whether jetson_clocks holds the clocks at the mode's highest"),
                            answer(&PowerProfile::lockClocks));
    QComboBox* fan = makeComboBox("fan", tr("Whether the fan runs at full speed"), answer(&PowerProfile::fullFan));

    m_limits->setForegroundRole(QPalette::PlaceholderText);
    m_clocks->addItems({QString(), tr("lock"), tr("unlock")});
    fan->addItems({tr("as it is"), tr("full speed"), tr("automatic")});
    addRow(makeHeading(tr("Power")), {m_mode});
    addWide(m_limits);
    addRow(tr("Clocks"), {m_clocks});
    addRow(tr("Fan"), {fan});
    connect(&settings, &SettingsModel::machineChanged, this, &PowerSection::listModes);
    listModes();
}

void PowerSection::listModes()
{
    const PowerModes& modes = model().board().modes;
    const PowerState& state = model().board().state;
    m_mode->clear();
    m_mode->addItem(state.modeId ? tr("as it is: %1").arg(toQt(modes.titleOf(*state.modeId))) : tr("as it is"));
    for (const PowerMode& mode : modes.modes) {
        const QString title = toQt(modes.titleOf(mode.id));
        m_mode->addItem(modes.needsReboot(mode, state.modeId) ? tr("%1, needs a reboot").arg(title) : title, mode.id);
        m_mode->setItemData(m_mode->count() - 1, plainTooltip(toQt(describeLimits(mode))), Qt::ToolTipRole);
    }
    m_mode->view()->setMinimumWidth(m_mode->view()->sizeHintForColumn(0) + 24);

    m_clocks->setItemText(0, !state.clocksLocked    ? tr("as they are")
                             : *state.clocksLocked  ? tr("as they are: locked")
                             : state.isPartlyLocked ? tr("as they are: partly locked")
                                                    : tr("as they are: not locked"));
}

void PowerSection::showWhatApplies()
{
    const BoardStatus& board = model().board();
    const std::optional<int> chosen = model().selection().power.modeId;
    const PowerMode* mode = board.modes.find(chosen ? chosen : board.state.modeId);
    QString text = mode != nullptr ? toQt(describeLimits(*mode)) + "." : QString();
    if (mode != nullptr && board.modes.needsReboot(*mode, board.state.modeId))
        text += tr(" Run keeps the trials pending until you have rebooted into it.");
    m_limits->setText(text);
    m_limits->setHidden(text.isEmpty());
}

} // namespace jetdyno
