#include "views/panels/profile_panel.h"

#include "views/common/empty_hint.h"
#include "views/common/text.h"

namespace opscope {
namespace {

constexpr size_t mostNodesOfType = 200;

struct Total {
    int runs = 0;
    double seconds = 0;
    double operations = 0;

    void add(const Layer& layer)
    {
        ++runs;
        seconds += layer.record.seconds;
        operations += layer.operations;
    }
};

void fill(QTreeWidgetItem& item, std::string_view name, const Total& total, double allSeconds)
{
    const auto rounded = [](double number, double unit) {
        return std::isfinite(number) ? std::round(number * unit) / unit : 0;
    };
    const QVariantList cells{qs(name), total.runs, rounded(1000 * total.seconds, 1000),
                             rounded(100 * total.seconds / allSeconds, 10),
                             rounded(total.operations / total.seconds / 1e9, 10)};
    for (int column = 0; column < cells.size(); ++column) {
        item.setData(column, Qt::DisplayRole, cells[column]);
        item.setTextAlignment(column, Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
    }
}

} // namespace

ProfilePanel::ProfilePanel(Document& document, const RunController& run, QWidget* parent)
    : QTreeWidget(parent), m_run(run)
{
    setHeaderLabels({tr("Operator"), tr("Runs"), tr("ms"), tr("% of the time"), tr("GFLOP/s"), ""});
    setColumnWidth(0, 360);
    setFrameShape(NoFrame);
    setAlternatingRowColors(true);
    setUniformRowHeights(true);
    setSortingEnabled(true);
    sortByColumn(2, Qt::DescendingOrder);
    addEmptyHint(this, tr("Run the model to see where its time goes."));
    connect(&run, &RunController::stopped, this, &ProfilePanel::rebuild);
    connect(&document, &Document::requestChanged, this, &QTreeWidget::clear);
    connect(this, &QTreeWidget::itemActivated, this, [&document](const QTreeWidgetItem* item) {
        if (item->parent())
            document.select({static_cast<NodeId>(item->data(0, Qt::UserRole).toInt())});
    });
}

void ProfilePanel::showEvent(QShowEvent* event)
{
    QTreeWidget::showEvent(event);
    rebuild();
}

void ProfilePanel::rebuild()
{
    clear();
    if (!isVisible())
        return;
    const Results& results = m_run.results();
    Total all;
    std::map<std::string, std::pair<Total, std::map<NodeId, Total>>> types;
    for (const auto step :
         results.layers | std::views::chunk_by([](const Layer& a, const Layer& b) { return a.step == b.step; })) {
        auto& [ofType, ofNodes] = types[results.plan->model()[step.front().site.node].opType];
        for (Total* total : {&all, &ofType, &ofNodes[step.front().site.node]})
            total->add(step.front());
    }
    for (const auto& [opType, totals] : types) {
        auto* parent = new QTreeWidgetItem;
        fill(*parent, opType, totals.first, all.seconds);
        std::vector<std::pair<NodeId, Total>> slowest(std::from_range, totals.second);
        std::ranges::sort(slowest, std::greater(), [](const auto& node) { return node.second.seconds; });
        for (const auto& [node, total] : slowest | std::views::take(mostNodesOfType)) {
            auto* item = new QTreeWidgetItem(parent);
            fill(*item, results.plan->model()[node].label, total, all.seconds);
            item->setData(0, Qt::UserRole, static_cast<int>(node));
        }
        addTopLevelItem(parent);
    }
}

} // namespace opscope
