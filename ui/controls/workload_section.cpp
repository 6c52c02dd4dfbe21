#include "ui/controls/workload_section.h"

#include "ui/common/qt_text.h"
#include "ui/controls/check_group.h"

#include <QComboBox>
#include <QLineEdit>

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
    const auto index = static_cast<std::size_t>(m_workload->currentIndex());
    return index < m_catalogue.size() ? m_catalogue[index] : findWorkload(m_catalogue, {}, m_own);
}

void WorkloadSection::rebuild()
{
    m_workload->setToolTip(plainTooltip(toQt(workload().summary)));
    m_variants->parentWidget()->setHidden(workload().isOwn);
    const std::vector<std::string> variants = m_variants->checked();
    m_variants->setOptions(workload().variants);
    m_variants->setChecked(variants);

    for (const auto& [name, box] : std::exchange(m_parameters, {})) {
        // Losing the focus would otherwise report an edit from a box that is half gone.
        if (box->isEditable())
            box->lineEdit()->disconnect(this);
        delete box->parentWidget();
    }
    for (const Parameter& parameter : workload().parameters)
        addParameter(parameter);
    for (const Parameter& tunable : workload().tunables)
        addParameter(tunable);
}

void WorkloadSection::addParameter(const Parameter& parameter)
{
    // The editor's form shows what a user's kernel leaves no choice about.
    if (workload().isOwn && parameter.choices.size() == 1)
        return;
    QComboBox* box = makeComboBox(toQt(parameter.name), toQt(parameter.summary));
    std::vector<std::string> choices = parameter.choices;
    if (parseNumber(choices.front()))
        std::sort(choices.begin(), choices.end(), naturalLess);
    for (const std::string& choice : choices)
        box->addItem(toQt(choice), toQt(choice));
    box->setCurrentText(toQt(parameter.choices.front()));
    // The column of labels has room for one word.
    const QString label = workload().isOwn ? tr("Define") : asLabel(parameter.name);
    // A stage's block reads as "Paths: 64 threads".
    const QString unit = label.endsWith(" block") ? tr("threads") : label.section(' ', 1);
    addRow(label.section(' ', 0, 0), {box});
    for (int index = 0; index < box->count(); ++index) {
        if (workload().isOwn)
            box->setItemText(index, toQt(parameter.name) + " = " + box->itemText(index));
        else if (label.contains(' '))
            box->setItemText(index, box->itemText(index) + " " + unit);
    }
    if (parameter.range) {
        box->setEditable(true);
        box->setInsertPolicy(QComboBox::NoInsert);
        // It would turn 1000 into 1000000.
        box->setCompleter(nullptr);
        box->setToolTip(plainTooltip(toQt(parameter.summary + "\n" + parameter.describeValues())));
        connect(box->lineEdit(), &QLineEdit::editingFinished, this, [this, field = box->lineEdit()] {
            if (field->isModified())
                emit changed();
            field->setModified(false);
        });
    }
    connect(box, &QComboBox::activated, this, &FormSection::changed);
    m_parameters[parameter.name] = box;
}

void WorkloadSection::readInto(Selection& selection) const
{
    selection.workload = workload().name;
    selection.own = workload().isOwn ? m_own : OwnKernel{};
    selection.variants = m_variants->checked();
    for (const auto& [name, box] : m_parameters)
        selection.parameters[name] =
            (box->isEditable() ? box->currentText() : box->currentData().toString()).toStdString();
}

void WorkloadSection::display(const Selection& selection)
{
    const auto pick = [](QComboBox* box, const std::string& text) {
        box->setCurrentIndex(std::max(box->findData(toQt(text), Qt::UserRole, Qt::MatchFixedString), 0));
        if (box->isEditable())
            box->setEditText(toQt(text));
    };
    if (selection.own.loaded) {
        m_own = selection.own;
        m_workload->removeItem(static_cast<int>(m_catalogue.size()));
        m_workload->addItem(toQt(selection.workload), toQt(selection.workload));
    }
    pick(m_workload, selection.workload);
    rebuild();
    m_variants->setChecked(selection.variants);
    for (const auto& [name, value] : selection.parameters) {
        for (const auto& [known, box] : m_parameters) {
            if (lowerCase(known) == lowerCase(name))
                pick(box, value);
        }
    }
}

} // namespace jetdyno
