#include "views/panels/layers_panel.h"

#include "views/common/empty_hint.h"
#include "views/common/text.h"
#include "views/common/wording.h"
#include "views/panels/error_chart.h"

#include <QComboBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QTreeView>

namespace opscope {

LayersPanel::LayersPanel(Document& document, const RunController& run, QWidget* parent)
    : QSplitter(parent),
      m_document(document),
      m_run(run),
      m_layers(run),
      m_table(new QTreeView),
      m_chart(new ErrorChart(run))
{
    m_byStatus.setSourceModel(&m_layers);
    m_byStatus.setFilterKeyColumn(LayerModel::Verdict);
    m_byStatus.setFilterRole(LayerModel::sortRole);
    m_shown.setSourceModel(&m_byStatus);
    m_shown.setFilterKeyColumn(-1);
    m_shown.setFilterCaseSensitivity(Qt::CaseInsensitive);
    m_shown.setSortRole(LayerModel::sortRole);

    m_table->setObjectName("layerTable");
    m_table->setModel(&m_shown);
    addEmptyHint(m_table, tr("No layer to list. F5 runs them all, and F11 runs one."));
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->setAlternatingRowColors(true);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setTextElideMode(Qt::ElideLeft);
    m_table->header()->setSortIndicator(-1, Qt::AscendingOrder);
    m_table->setSortingEnabled(true);
    for (const auto [column, letters] : std::array{5, 13, 12, 28, 13, 10, 10, 10, 15, 8, 7} | std::views::enumerate)
        m_table->setColumnWidth(static_cast<int>(column), letters * fontMetrics().horizontalAdvance('0'));

    auto* filter = new QLineEdit;
    filter->setObjectName("layerFilter");
    filter->setPlaceholderText(tr("Filter layers"));
    filter->setClearButtonEnabled(true);
    auto* statuses = new QComboBox;
    statuses->setObjectName("statusFilter");
    statuses->setToolTip(tr("Show only the layers of one status"));
    statuses->addItem(tr("All"), "");
    statuses->addItem(tr("Checked"), QString("[^%1]").arg(std::to_underlying(Status::Unchecked)));
    for (const Status status : allStatuses)
        statuses->addItem(Wording::of(status), QString::number(std::to_underlying(status)));
    auto* overview = new QWidget;
    auto* layout = new QGridLayout(overview);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->setSpacing(4);
    layout->addWidget(filter, 0, 0);
    layout->addWidget(statuses, 0, 1);
    layout->addWidget(m_chart, 1, 0, 1, 2);
    layout->setRowStretch(1, 1);
    addWidget(overview);
    addWidget(m_table);
    setFocusProxy(m_table);
    setSizes({1000, 2400});

    connect(filter, &QLineEdit::textChanged, &m_shown, &QSortFilterProxyModel::setFilterFixedString);
    connect(statuses, &QComboBox::currentIndexChanged, this,
            [this, statuses] { m_byStatus.setFilterRegularExpression(statuses->currentData().toString()); });
    connect(m_chart, &ErrorChart::layerChosen, this, &LayersPanel::choose);
    connect(m_table, &QTreeView::activated, this, &LayersPanel::tensorChosen);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                // When rows go, the view selects a neighbour by itself, and that is not the user's choice.
                if (!m_isFollowing && !selected.isEmpty() && m_layers.rowCount() == std::ssize(m_run.results().layers))
                    choose(m_byStatus.mapToSource(m_shown.mapToSource(selected.indexes().first())).row());
            });
    connect(&document, &Document::selectionChanged, this, &LayersPanel::followSelection);
    connect(&run, &RunController::stopped, this, &LayersPanel::followSelection);
}

void LayersPanel::choose(size_t index)
{
    if (index >= m_run.results().layers.size())
        return;
    const Layer& layer = m_run.results().layers[index];
    m_document.select({layer.site.node, layer.value, BlockId::None, layer.step});
}

void LayersPanel::followSelection()
{
    const Layer* layer = m_run.layerOf(m_document.selectedValue(), m_document.selection().step);
    const auto row = layer ? std::optional<size_t>(layer - m_run.results().layers.data()) : std::nullopt;
    m_chart->setCurrent(row);
    const QScopedValueRollback following(m_isFollowing, true);
    m_table->setCurrentIndex(
        row ? m_shown.mapFromSource(m_byStatus.mapFromSource(m_layers.index(static_cast<int>(*row), 0)))
            : QModelIndex());
}

} // namespace opscope
