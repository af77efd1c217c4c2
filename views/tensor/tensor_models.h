#pragma once

#include "views/tensor/tensor_set.h"

#include <QAbstractTableModel>

namespace opscope {

/// The exact values of one side's slice.
class ValueTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;
    void display(TensorSetPtr tensors, const Slice& slice, Side side);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    TensorSetPtr m_tensors;
    Slice m_slice;
    Side m_side = Side::Ours;
};

/// A thumbnail of every channel of one side, made when it scrolls into view.
class ChannelGridModel : public QAbstractListModel {
    Q_OBJECT

public:
    static constexpr int thumbnailSize = 72;

    using QAbstractListModel::QAbstractListModel;
    /// `slice` is that of channel 0.
    void display(TensorSetPtr tensors, const Slice& slice, Side side, bool worstFirst);
    int64_t channelAt(const QModelIndex& index) const { return m_channels[index.row()]; }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    TensorSetPtr m_tensors;
    Slice m_slice;
    Side m_side = Side::Ours;
    std::vector<int64_t> m_channels;
};

} // namespace opscope
