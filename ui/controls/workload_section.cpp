#include "ui/controls/workload_section.h"

#include "ui/common/qt_text.h"
#include "ui/controls/check_group.h"

#include <QComboBox>

#include <utility>

namespace jetdyno {

WorkloadSection::WorkloadSection(const Catalogue& catalogue, QWidget* parent)
    : FormSection(parent), m_catalogue(catalogue), m_workload(makeComboBox("workload", tr("Workload"))),
      m_variants(new CheckGroup(2))
{
    for (const Workload& each : catalogue) {
        m_workload->addItem(toQt(each.name), toQt(each.name));
        m_workload->setItemData(m_workload->count() - 1, toQt(each.summary), Qt::ToolTipRole);
    }
    addRow(makeHeading(tr("Workload")), {m_workload});
    addRow(tr("Variant"), {m_variants});
    rebuild();

    connect(m_variants, &CheckGroup::changed, this, &FormSection::changed);
    connect(m_workload, &QComboBox::activated, this, [this] {
        rebuild();
        emit workloadChosen();
        emit changed();
    });
}

const Workload& WorkloadSection::workload() const
{
    return m_catalogue.at(static_cast<std::size_t>(m_workload->currentIndex()));
}

void WorkloadSection::rebuild()
{
    m_workload->setToolTip(toQt(workload().summary));
    const std::vector<std::string> variants = m_variants->checked();
    m_variants->setOptions(workload().variants);
    m_variants->setChecked(variants);

    for (const auto& [name, box] : std::exchange(m_parameters, {}))
        delete box->parentWidget();
    for (const Parameter& parameter : workload().parameters)
        addParameter(parameter);
    for (const Parameter& tunable : workload().tunables)
        addParameter(tunable);
}

void WorkloadSection::addParameter(const Parameter& parameter)
{
    QComboBox* box = makeComboBox(toQt(parameter.name), toQt(parameter.summary));
    std::vector<std::string> choices = parameter.choices;
    if (parseNumber(choices.front()))
        std::sort(choices.begin(), choices.end(), naturalLess);
    for (const std::string& choice : choices)
        box->addItem(toQt(choice), toQt(choice));
    box->setCurrentText(toQt(parameter.choices.front()));
    // The column of labels has room for one word.
    const QString label = asLabel(parameter.name);
    addRow(label.section(' ', 0, 0), {box});
    for (int index = 0; label.contains(' ') && index < box->count(); ++index)
        box->setItemText(index, box->itemText(index) + " " + label.section(' ', 1));
    connect(box, &QComboBox::activated, this, &FormSection::changed);
    m_parameters[parameter.name] = box;
}

void WorkloadSection::readInto(Selection& selection) const
{
    selection.workload = workload().name;
    selection.variants = m_variants->checked();
    for (const auto& [name, box] : m_parameters)
        selection.parameters[name] = box->currentData().toString().toStdString();
}

void WorkloadSection::display(const Selection& selection)
{
    const auto pick = [](QComboBox* box, const std::string& text) {
        box->setCurrentIndex(std::max(box->findData(toQt(text), Qt::UserRole, Qt::MatchFixedString), 0));
    };
    pick(m_workload, selection.workload);
    rebuild();
    m_variants->setChecked(selection.variants);
    for (const auto& [name, value] : selection.parameters) {
        if (m_parameters.count(name) > 0)
            pick(m_parameters[name], value);
    }
}

} // namespace jetdyno
