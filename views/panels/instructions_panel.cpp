#include "views/panels/instructions_panel.h"

#include "core/report/text_report.h"
#include "views/common/text.h"
#include "views/panels/chip_view.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QTreeView>

namespace opscope {

void InstructionModel::show(std::shared_ptr<const Simulation> simulation)
{
    beginResetModel();
    m_simulation = std::move(simulation);
    endResetModel();
}

int InstructionModel::rowCount(const QModelIndex& parent) const
{
    return m_simulation && !parent.isValid() ? static_cast<int>(m_simulation->size()) : 0;
}

int InstructionModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 4;
}

QVariant InstructionModel::data(const QModelIndex& index, int role) const
{
    if (role != Qt::DisplayRole || !index.isValid())
        return {};
    const Simulation::Line line = m_simulation->line(index.row());
    return qs(std::array{std::to_string(index.row() + 1), line.pass, line.opcode, line.text}[index.column()]);
}

QVariant InstructionModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return QStringList{"#", tr("Pass"), tr("Instruction"), tr("Result and operands")}.value(section);
}

InstructionsPanel::InstructionsPanel(Document& document, RunController& run, QWidget* parent)
    : QWidget(parent),
      m_document(document),
      m_run(run),
      m_list(new QTreeView),
      m_chip(new ChipView),
      m_summary(new QLabel)
{
    m_list->setObjectName("instructionList");
    m_list->setModel(&m_instructions);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setAlternatingRowColors(true);
    m_list->setFrameShape(QFrame::NoFrame);
    for (const auto [column, letters] : std::array{6, 25, 14} | std::views::enumerate)
        m_list->setColumnWidth(static_cast<int>(column), letters * fontMetrics().horizontalAdvance('0'));
    m_summary->setObjectName("estimates");
    m_summary->setTextFormat(Qt::PlainText);
    m_summary->setWordWrap(true);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->addWidget(m_summary, 0, 0);
    layout->addWidget(makeSwitch("fusion", tr("Fusion"), &SimulatorOptions::fuses), 0, 1);
    layout->addWidget(makeSwitch("reuse", tr("On-chip reuse"), &SimulatorOptions::reuses), 0, 2);
    layout->addWidget(m_list, 1, 0);
    layout->addWidget(m_chip, 1, 1, 1, 2);
    layout->setColumnStretch(0, 1);
    layout->setRowStretch(1, 1);
    setFocusProxy(m_list);

    connect(m_list->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        m_chip->display(index.isValid() ? m_instructions.simulation() : nullptr, index.row());
    });
    connect(&document, &Document::selectionChanged, this, &InstructionsPanel::follow);
    connect(&run, &RunController::resultsChanged, this, &InstructionsPanel::follow);
    follow();
}

/// Switching runs again as far as the run had come, so that the same node's estimates can be compared.
QCheckBox* InstructionsPanel::makeSwitch(const char* name, const QString& text, bool SimulatorOptions::* option)
{
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    const auto load = [=, this] { box->setChecked(m_document.request().simulator.*option); };
    load();
    connect(&m_document, &Document::requestChanged, box, load);
    connect(box, &QCheckBox::clicked, this, [=, this](bool isOn) {
        const size_t position = m_run.position();
        m_document.changeRequest([&](Request& request) { request.simulator.*option = isOn; });
        m_run.catchUp(position);
    });
    return box;
}

void InstructionsPanel::follow()
{
    const Layer* layer = m_run.layerOf(m_document.selectedValue(), m_document.selection().step);
    const auto simulation = layer ? layer->record.simulation : nullptr;
    m_summary->setText(
        simulation
            ? tr("Simulated (%1). Estimated: %2.").arg(qs(simulation->target), qs(summaryOf(simulation->estimate)))
        : layer && !layer->record.device.empty()
            ? tr("This node ran on %1, which has no instructions to show.").arg(qs(layer->record.device))
            : tr("Run on npu or npu:int8, and select a node that has run."));
    if (simulation == m_instructions.simulation())
        return;
    m_instructions.show(simulation);
    m_chip->display(nullptr, 0);
    m_list->setCurrentIndex(m_instructions.index(0, 0));
}

} // namespace opscope
