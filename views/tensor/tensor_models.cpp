#include "views/tensor/tensor_models.h"

#include "views/common/text.h"
#include "views/tensor/colour_map.h"

#include <numeric>

namespace opscope {
namespace {

/// A table view keeps a record for each row and column.
constexpr int64_t mostSections = 1 << 20;

} // namespace

void ValueTableModel::display(TensorSetPtr tensors, const Slice& slice, Side side)
{
    beginResetModel();
    std::tie(m_tensors, m_slice, m_side) = std::tuple(std::move(tensors), slice, side);
    endResetModel();
}

int ValueTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_tensors ? 0 : static_cast<int>(std::min(m_slice.rows, mostSections));
}

int ValueTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_tensors ? 0 : static_cast<int>(std::min(m_slice.columns, mostSections));
}

QVariant ValueTableModel::data(const QModelIndex& index, int role) const
{
    const int64_t offset = m_slice.offsetAt(index.row(), index.column());
    if (offset < 0)
        return {};
    if (role == Qt::DisplayRole)
        return qs(m_tensors->exactText(m_side, offset));
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::BackgroundRole)
        return {};
    if (const float value = m_tensors->at(m_side, offset); !std::isfinite(value))
        return QColor(ColourMap(*m_tensors, m_side)(value));
    const double worst = m_tensors->deviation().metrics.maxAbs;
    const double share = worst > 0 ? std::abs(m_tensors->at(Side::Difference, offset)) / worst : 0;
    return QColor(229, 72, 77, static_cast<int>(130 * std::fmin(share, 1)));
}

QVariant ValueTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole)
        return {};
    return static_cast<qint64>(orientation == Qt::Vertical && m_slice.rowAxis < 0 ? section * m_slice.columns
                                                                                  : section);
}

void ChannelGridModel::display(TensorSetPtr tensors, const Slice& slice, Side side, bool worstFirst)
{
    beginResetModel();
    std::tie(m_tensors, m_slice, m_side) = std::tuple(std::move(tensors), slice, side);
    m_channels.resize(m_tensors && m_tensors->channelAxis()
                          ? std::min(m_tensors->shape()[*m_tensors->channelAxis()], mostSections)
                          : 0);
    std::ranges::iota(m_channels, 0);
    if (worstFirst)
        std::ranges::stable_sort(m_channels, std::greater(),
                                 [&](int64_t channel) { return m_tensors->channelError(channel); });
    endResetModel();
}

int ChannelGridModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_channels.size());
}

QVariant ChannelGridModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const int64_t channel = channelAt(index);
    if (role == Qt::DisplayRole)
        return qs(m_tensors->hasReference() ? formatted("{}: {:.2g}", channel, m_tensors->channelError(channel))
                                            : std::to_string(channel));
    if (role != Qt::DecorationRole)
        return {};
    Slice slice = m_slice;
    slice.base += channel * stridesOf(m_tensors->shape())[*m_tensors->channelAxis()];
    return thumbnailOf(*m_tensors, m_side, slice, {thumbnailSize, thumbnailSize});
}

} // namespace opscope
