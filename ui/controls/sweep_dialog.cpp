#include "ui/controls/sweep_dialog.h"

#include "core/support/units.h"
#include "core/tune/sweep_points.h"
#include "ui/common/availability.h"
#include "ui/common/colours.h"
#include "ui/common/qt_text.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QTimer>

namespace jetdyno {

SweepDialog::SweepDialog(const Sweep& initial, Selection selection, InputRecord inputs, const Catalogue& catalogue,
                         Machine machine, QWidget* parent)
    : Dialog(parent), m_selection(std::move(selection)), m_inputs(std::move(inputs)), m_catalogue(catalogue),
      m_machine(std::move(machine)), m_form(new QFormLayout), m_objective(new QComboBox), m_budget(new QLineEdit),
      m_summary(plainLabel("sweepSummary"))
{
    setObjectName("sweepDialog");
    setWindowTitle(tr("Sweep %1").arg(toQt(m_selection.workload)));
    QLabel* help = plainLabel("sweepHelp");
    help->setText(tr("Write values between commas, or ranges: 32..256 doubles, and 32..256:32 goes up by 32. An empty "
                     "axis stays as it is in the side bar."));
    help->setForegroundRole(QPalette::PlaceholderText);

    addAxes(initial.axes);
    m_objective->setObjectName("objective");
    m_objective->setAccessibleName(tr("Objective"));
    for (const Objective objective : allValues<Objective>()) {
        if (objective != Objective::Energy || !originOf(m_selection.source).isReplayed())
            m_objective->addItem(titleOf(objective), static_cast<int>(objective));
    }
    m_objective->setCurrentIndex(m_objective->findData(static_cast<int>(initial.objective)));
    m_budget->setObjectName("budget");
    m_budget->setPlaceholderText(
        tr("%1 points; or a number, a time such as 30s, or all").arg(Budget::usualEvaluations));
    m_form->addItem(new QSpacerItem(0, 6));
    m_form->addRow(tr("Objective"), m_objective);
    m_form->addRow(tr("Budget"), m_budget);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_start = buttons->addButton(tr("Tune"), QDialogButtonBox::AcceptRole);
    m_start->setObjectName("startSweep");
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        check();
        if (m_start->isEnabled())
            accept();
    });
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(help);
    layout->addLayout(m_form);
    layout->addWidget(m_summary);
    layout->addWidget(buttons);
    // Counting a large sweep takes a moment, which should not come after every key.
    auto* soon = new QTimer(this);
    soon->setSingleShot(true);
    connect(soon, &QTimer::timeout, this, &SweepDialog::check);
    for (QLineEdit* field : findChildren<QLineEdit*>()) {
        connect(field, &QLineEdit::textChanged, soon, [this, soon] {
            setWhyDisabled(m_start, {});
            soon->start(150);
        });
    }
    m_summary->setMinimumHeight(2 * fontMetrics().lineSpacing());
    setMinimumWidth(40 * fontMetrics().height());
    check();
}

void SweepDialog::addAxes(const Axes& initial)
{
    const Workload& workload = workloadOf(m_selection, m_catalogue);
    const auto addParameters = [&](const std::vector<Parameter>& parameters) {
        for (const Parameter& parameter : parameters) {
            if (parameter.choices.size() > 1)
                addAxis(axis::parameterPrefix + parameter.name,
                        parameter.isDefine ? toQt(parameter.name) : asLabel(parameter.name),
                        toQt(join(parameter.choices, ",")), initial);
        }
    };
    const bool canStream = workload.whyNotStreamed(workload.completeParameters(m_selection.parameters)).empty();
    const bool hasPowerModes = !boardStatusOf(m_machine).modes.modes.empty();
    const bool isReplayed = workload.origin->isReplayed();
    const Tokens notForLaunches{"memory", "hints", "allocate_per_frame"};
    const auto addSettings = [&](std::optional<Processor> processor) {
        for (const Setting& setting : settingsTable()) {
            for (const SweepAxis& each : setting.axes) {
                const bool isIdle = (each.name == axis::streams && !canStream) ||
                                    (each.name == axis::variant && workload.variants.size() == 1) ||
                                    (isReplayed && isAmong(setting.key, notForLaunches)) ||
                                    (setting.key == axis::power && !hasPowerModes);
                if (each.processor == processor && !each.title.empty() && !isIdle)
                    addAxis(each.name, toQt(each.title),
                            toQt(each.name == axis::variant ? join(workload.variants, ",") : each.example), initial);
            }
        }
    };
    if (m_selection.runsOn(Processor::Gpu, workload, m_machine)) {
        addSettings(Processor::Gpu);
        addParameters(workload.tunables);
    }
    if (m_selection.runsOn(Processor::Cpu, workload, m_machine))
        addSettings(Processor::Cpu);
    addParameters(workload.parameters);
    if (!workload.fixedScene && !isReplayed)
        addAxis(axis::image, tr("Image size"), tr("160x120..5120x3840, of the sample scene"), initial);
    addSettings(std::nullopt);
}

void SweepDialog::addAxis(const std::string& name, const QString& label, const QString& example, const Axes& initial)
{
    auto* field = m_axes[name] = new QLineEdit(initial.count(name) > 0 ? toQt(initial.at(name)) : QString());
    field->setObjectName("axis-" + toQt(name));
    field->setPlaceholderText(tr("such as %1").arg(example));
    m_form->addRow(label, field);
}

Sweep SweepDialog::sweep() const
{
    Sweep sweep;
    for (const auto& [name, field] : m_axes) {
        if (!field->text().trimmed().isEmpty())
            sweep.axes[name] = field->text().trimmed().toStdString();
    }
    sweep.objective = static_cast<Objective>(m_objective->currentData().toInt());
    sweep.budget = parseBudget(m_budget->text().trimmed().toStdString());
    return sweep;
}

void SweepDialog::check()
{
    QPalette colours = palette();
    try {
        const Sweep chosen = sweep();
        const auto [points, stages] = requireSweepable(chosen, m_selection, m_inputs, m_catalogue, m_machine);
        const Budget& budget = chosen.budget;
        const std::size_t tried =
            budget.evaluations ? static_cast<std::size_t>(*budget.evaluations) : stages * Budget::usualEvaluations;
        m_summary->setText(tr("%1 points. ").arg(toQt(formatCount(static_cast<double>(points * stages)))) +
                           (budget.durationMs ? tr("The search tries as many as fit the time.")
                            : budget.isUnlimited || tried >= points * stages
                                ? tr("Every one is measured.")
                                : tr("The search tries %1 of them.").arg(tried)));
        setWhyDisabled(m_start, {});
    } catch (const InputError& error) {
        m_summary->setText(toQt(asSentence(error.what())));
        colours.setColor(QPalette::WindowText, Colours(palette()).error);
        setWhyDisabled(m_start, m_summary->text());
    }
    m_summary->setPalette(colours);
}

} // namespace jetdyno
