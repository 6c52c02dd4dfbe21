#include "ui/program/program_page.h"

#include "core/charts/frame_chart.h"
#include "core/recording/recorded_launch.h"
#include "ui/common/availability.h"
#include "ui/common/qt_text.h"
#include "ui/model/open_session.h"
#include "ui/plots/chart_view.h"
#include "ui/program/frame_parts_view.h"
#include "ui/program/program_findings_panel.h"
#include "ui/program/text_table_view.h"
#include "ui/program/timeline_legend.h"
#include "ui/program/timeline_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDateTime>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>

namespace jetdyno {

ProgramPage::ProgramPage(const OpenSession& session, QWidget* parent)
    : QWidget(parent), m_session(session), m_recordings(new QComboBox), m_header(new QHBoxLayout),
      m_histogram(new ChartView("frameTimes", [this] { return m_shown ? frameHistogram(m_shown->profile) : Chart{}; })),
      m_parts(new FramePartsView), m_legend(new TimelineLegend), m_timeline(new TimelineView),
      m_kernels(new TextTableView("kernels", tr("Kernels"))), m_output(new QPlainTextEdit), m_tables(new QTabWidget),
      m_findings(new ProgramFindingsPanel), m_rows(new QSplitter(Qt::Vertical))
{
    m_recordings->setObjectName("recordings");
    m_recordings->setAccessibleName(tr("Recording"));
    m_recordings->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_header->addWidget(m_recordings, 1);

    m_output->setObjectName("programOutput");
    m_output->setAccessibleName(tr("What the program prints"));
    m_output->setPlaceholderText(tr("What the program prints appears here. It is not saved."));
    m_output->setReadOnly(true);
    m_output->setTabChangesFocus(true);
    m_output->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_tables->setObjectName("programTables");
    m_tables->setDocumentMode(true);
    m_tables->addTab(m_kernels, tr("Kernels: double-click one to tune it"));
    m_tables->addTab(m_output, tr("Output"));

    auto* summary = new QSplitter;
    summary->addWidget(m_histogram);
    summary->addWidget(m_parts);
    summary->setSizes({4000, 6000});
    for (QWidget* row : std::initializer_list<QWidget*>{summary, makeTimelinePane(), m_tables})
        m_rows->addWidget(row);
    m_rows->setSizes({2600, 4700, 2700});
    auto* columns = new QSplitter;
    columns->addWidget(m_rows);
    columns->addWidget(m_findings);
    columns->setSizes({7400, 2600});
    for (QSplitter* splitter : {summary, m_rows, columns}) {
        splitter->setHandleWidth(6);
        splitter->setChildrenCollapsible(splitter == m_rows);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->addLayout(m_header);
    layout->addWidget(columns, 1);

    connectKernels();
    connect(m_recordings, &QComboBox::activated, this, &ProgramPage::showRecording);
    connect(&session, &OpenSession::recordingsChanged, this, &ProgramPage::listRecordings);
    connect(&session, &OpenSession::proofsChanged, this, &ProgramPage::explain);
}

QWidget* ProgramPage::makeTimelinePane()
{
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(0, 2, 6, 0);
    bar->setSpacing(4);
    m_legend->setFont(m_timeline->font());
    bar->addWidget(m_legend, 1);
    const auto addZoom = [&](const char* name, const QString& text, void (TimelineView::*zoom)()) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setText(text);
        button->setFont(m_timeline->font());
        connect(button, &QToolButton::clicked, m_timeline, zoom);
        bar->addWidget(button);
        return button;
    };
    addZoom("typicalFrames", tr("Typical"), &TimelineView::showTypicalFrames);
    m_slowestFrame = addZoom("slowestFrame", tr("Slowest Frame"), &TimelineView::showSlowestFrame);
    addZoom("wholeRun", tr("Whole Run"), &TimelineView::showWhole);

    auto* pane = new QWidget;
    pane->setBackgroundRole(QPalette::Base);
    pane->setAutoFillBackground(true);
    auto* layout = new QVBoxLayout(pane);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addLayout(bar);
    layout->addWidget(m_timeline, 1);
    return pane;
}

void ProgramPage::connectKernels()
{
    connect(m_kernels, &TextTableView::rowChosen, this, &ProgramPage::tuneRequested);
    connect(m_kernels, &TextTableView::itemSelectionChanged, this,
            [this] { m_timeline->markKernel(m_kernels->selectedRow() < 0 ? -1 : chosenKernel().kernel); });
    connect(m_timeline, &TimelineView::kernelClicked, this, [this](int kernel) {
        m_kernels->clearSelection();
        for (int row = 0; m_shown && row < m_kernels->rowCount(); ++row) {
            if (m_shown->profile.kernels[static_cast<std::size_t>(row)].kernel == kernel)
                m_kernels->selectRow(row);
        }
    });
}

void ProgramPage::addButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName());
    m_header->addWidget(button);
}

const KernelProfile& ProgramPage::chosenKernel() const
{
    if (!m_shown)
        throw InputError("no program has been recorded yet");
    const int row = m_kernels->selectedRow();
    return row >= 0 ? m_shown->profile.kernels.at(static_cast<std::size_t>(row))
                    : chooseKernel(*m_shown->recording, m_shown->profile, "");
}

Verdict ProgramPage::verdict(bool isMeasuring) const
{
    if (m_isRecording)
        return {"Recording " + m_unrecorded.value_or("") + "…",
                "Stop ends the program, and keeps what has been recorded.",
                {}};
    if (m_unrecorded || !m_shown)
        return {
            "Nothing was recorded of " + m_unrecorded.value_or("the program") + ".", "What it printed is below.", {}};
    return {headlineOf(*m_shown->recording, m_shown->profile),
            isMeasuring ? "Measuring, for which the program may run again several times…"
                        : describeFrames(m_shown->profile),
            {}};
}

void ProgramPage::showFindings(bool shown)
{
    m_wantsFindings = shown;
    showWhatThereIs();
}

void ProgramPage::beginRecording(const Program& program)
{
    m_unrecorded = program.name();
    m_isRecording = true;
    m_shown = nullptr;
    m_recordings->setPlaceholderText(toQt(toText(program)));
    m_recordings->setCurrentIndex(-1);
    m_printed.clear();
    m_output->clear();
    showWhatThereIs();
}

void ProgramPage::endRecording()
{
    if (std::exchange(m_isRecording, false))
        showWhatThereIs();
}

void ProgramPage::addOutput(const std::string& text)
{
    if (text.empty())
        return;
    keepEndOfOutput(m_printed += text);
    QScrollBar& bar = *m_output->verticalScrollBar();
    // It follows the end, unless the user has scrolled back.
    const int position = bar.value() < bar.maximum() ? bar.value() : std::numeric_limits<int>::max();
    m_output->setPlainText(toQt(m_printed));
    bar.setValue(position);
}

void ProgramPage::listRecordings()
{
    // The output is that of a session which is gone.
    if (!m_isRecording) {
        m_printed.clear();
        m_output->clear();
    }
    m_isRecording = false;
    m_recordings->clear();
    for (const SharedProfile& each : m_session.profiles()) {
        const Recording& recording = *each->recording;
        const QDateTime began = QDateTime::fromString(toQt(recording.id), Qt::ISODateWithMs).toLocalTime();
        m_recordings->addItem(tr("Recording %1, %2:  %3")
                                  .arg(QString::number(m_recordings->count() + 1), began.toString("yyyy-MM-dd hh:mm"),
                                       toQt(toText(recording.program)).left(300)));
    }
    m_recordings->setCurrentIndex(m_recordings->count() - 1);
    showRecording();
}

void ProgramPage::showRecording()
{
    m_kernels->clearSelection();
    const int index = m_recordings->currentIndex();
    m_shown = index < 0 ? nullptr : m_session.profiles().at(static_cast<std::size_t>(index));
    m_unrecorded.reset();
    m_timeline->setRecording(m_shown);
    if (m_shown) {
        m_parts->display(m_shown->profile);
        m_legend->display(m_shown->timeline);
        m_kernels->display(kernelsTable(*m_shown->recording, m_shown->profile));
        // The table shortens a template's name.
        for (int row = 0; row < m_kernels->rowCount(); ++row) {
            const auto kernel =
                static_cast<std::size_t>(m_shown->profile.kernels[static_cast<std::size_t>(row)].kernel);
            m_kernels->item(row, 0)->setToolTip(plainTooltip(toQt(m_shown->recording->kernels[kernel].name)));
        }
        m_histogram->setVisible(m_shown->profile.repeats());
        m_histogram->refresh();
        setWhyDisabled(m_slowestFrame, reasonIf(!m_shown->profile.repeats(), tr("Nothing repeats")));
        explain();
    }
    showWhatThereIs();
    m_tables->setCurrentWidget(m_shown ? static_cast<QWidget*>(m_kernels) : m_output);
}

void ProgramPage::explain()
{
    if (!m_shown)
        return;
    const Recording& recording = *m_shown->recording;
    m_findings->display(
        recording, m_shown->profile,
        explainProgram(recording, m_shown->profile, m_session.machine().value_or(Machine{}), m_session.proofs()));
}

void ProgramPage::showWhatThereIs()
{
    const bool hasRecording = m_shown != nullptr;
    m_rows->widget(0)->setVisible(hasRecording);
    m_rows->widget(1)->setVisible(hasRecording);
    m_tables->setTabVisible(0, hasRecording);
    m_findings->setVisible(hasRecording && m_wantsFindings);
    setWhyDisabled(m_recordings, reasonIf(m_isRecording, whileRunning()));
    emit changed();
}

} // namespace jetdyno
