#include "views/panels/layer_model.h"

#include "core/report/error_scale.h"
#include "views/common/text.h"
#include "views/common/theme.h"
#include "views/common/wording.h"

#include <QGuiApplication>

namespace opscope {
namespace {

std::optional<double> numberOf(const Layer& layer, int row, int column)
{
    switch (column) {
    case LayerModel::Order: return row + 1;
    case LayerModel::Accumulated: return layer.accumulated.transform(plottedError);
    case LayerModel::Isolated: return layer.isolated.transform(plottedError);
    case LayerModel::Cosine: return layer.accumulated.transform([](const Metrics& metrics) { return metrics.cosine; });
    case LayerModel::Largest: return layer.accumulated.transform([](const Metrics& metrics) { return metrics.maxAbs; });
    case LayerModel::Time: return 1000 * layer.record.seconds;
    default: return std::nullopt;
    }
}

bool isNumeric(int column)
{
    return column == LayerModel::Order || column == LayerModel::Time ||
           (column >= LayerModel::Accumulated && column <= LayerModel::Largest);
}

} // namespace

LayerModel::LayerModel(const RunController& run, QObject* parent) : QAbstractTableModel(parent), m_run(run)
{
    connect(&run, &RunController::resultsChanged, this, &LayerModel::follow);
    follow(0);
}

void LayerModel::follow(size_t firstChanged)
{
    const auto rows = static_cast<int>(m_run.results().layers.size());
    const int kept = std::min(rows, m_rows);
    if (rows < m_rows) {
        beginRemoveRows({}, rows, m_rows - 1);
        m_rows = rows;
        endRemoveRows();
    }
    if (std::cmp_less(firstChanged, kept))
        emit dataChanged(index(static_cast<int>(firstChanged), 0), index(kept - 1, ColumnCount - 1));
    if (rows > m_rows) {
        beginInsertRows({}, m_rows, rows - 1);
        m_rows = rows;
        endInsertRows();
    }
}

QString LayerModel::textOf(const Layer& layer, int row, int column) const
{
    const Results& results = m_run.results();
    const Node& node = results.plan->model()[layer.site.node];
    if (const auto number = numberOf(layer, row, column))
        return column == Order    ? QString::number(row + 1)
               : column == Cosine ? QString::number(*number, 'f', 6)
               : column == Time   ? QString::number(*number, 'f', 3)
                                  : QString::number(*number, 'g', 2);
    const Pair* pair = results.pairOf(layer);
    switch (column) {
    case Verdict: return Wording::of(layer.status);
    case Type: return qs(node.opType);
    case Name: {
        QStringList parts{qs(node.label)};
        if (layer.slot > 0)
            parts << tr("output %1").arg(layer.slot);
        if (!layer.site.iterations.empty())
            parts << tr("iteration %1").arg(qs(joined(layer.site.iterations, ".")));
        if (layer.site.sample > 0)
            parts << tr("sample %1").arg(layer.site.sample);
        return parts.join(", ");
    }
    case Size: return layer.shape ? qs(toString(*layer.shape)) : QString();
    case Device:
        return (layer.record.fallbackReason.empty() ? QString("%1") : tr("%1 (fallback)"))
            .arg(qs(results.labelledDevice(layer)));
    case Reference: return pair ? tr("%1 (by %2)").arg(qs(pair->name), Wording::of(pair->how)) : QString();
    default: return {};
    }
}

QVariant LayerModel::data(const QModelIndex& index, int role) const
{
    // While rows are being removed, the results have already lost them.
    if (!index.isValid() || index.row() >= std::ssize(m_run.results().layers))
        return {};
    const Layer& layer = m_run.results().layers[index.row()];
    const int column = index.column();
    if (role == sortRole && (column == Verdict || isNumeric(column)))
        return column == Verdict ? static_cast<double>(layer.status)
                                 : numberOf(layer, index.row(), column).value_or(-1);
    if (role == Qt::DisplayRole || role == sortRole)
        return textOf(layer, index.row(), column);
    if (role == Qt::ToolTipRole)
        return tooltipOf(column == Verdict  ? qs(layer.note)
                         : column == Device ? qs(layer.record.fallbackReason)
                                            : textOf(layer, index.row(), column));
    if (role == Qt::TextAlignmentRole && isNumeric(column))
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DecorationRole || column != Verdict)
        return {};
    QIcon& icon = m_icons[layer.status];
    if (icon.isNull())
        icon = Theme(QGuiApplication::palette()).markIcon(layer.status);
    return icon;
}

QVariant LayerModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{"#",          tr("Status"),  tr("Type"),  tr("Node"),   tr("Accumulated"), tr("Isolated"),
                       tr("Cosine"), tr("Max abs"), tr("Shape"), tr("Ran on"), tr("ms"),          tr("Reference")}
        .value(section);
}

} // namespace opscope
