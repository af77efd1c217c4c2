#pragma once

#include "views/state/document.h"

#include <QAbstractItemModel>

namespace opscope {

/// The blocks and nodes of the model as a tree, or, during a search, the nodes found as a list.
class OutlineModel : public QAbstractItemModel {
    Q_OBJECT

public:
    using QAbstractItemModel::QAbstractItemModel;

    void display(OpenModel open, std::optional<std::vector<NodeId>> found);
    Selection selectionAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Selection& selection) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& index) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 1; }
    QVariant data(const QModelIndex& index, int role) const override;

private:
    /// An index holds its parent block. This is that of the child of `block` that holds a unit.
    QModelIndex childHolding(BlockId block, size_t unit) const;
    BlockId blockAt(const QModelIndex& index) const
    {
        return index.isValid() ? selectionAt(index).block : BlockId::Root;
    }

    OpenModel m_open;
    std::optional<std::vector<NodeId>> m_found;
};

} // namespace opscope
