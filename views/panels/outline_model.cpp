#include "views/panels/outline_model.h"

#include "core/drawing/captions.h"
#include "views/common/text.h"
#include "views/common/theme.h"

#include <QGuiApplication>

namespace opscope {

void OutlineModel::display(OpenModel open, std::optional<std::vector<NodeId>> found)
{
    beginResetModel();
    m_open = std::move(open);
    m_found = std::move(found);
    endResetModel();
}

Selection OutlineModel::selectionAt(const QModelIndex& index) const
{
    if (m_found)
        return {(*m_found)[index.row()]};
    const Block::Child& child = (*m_open.tree)[static_cast<BlockId>(index.internalId())].children[index.row()];
    const Unit& unit = m_open.tree->units[child.unit];
    return child.block == BlockId::None ? Selection{unit.node, unit.value} : Selection{.block = child.block};
}

QModelIndex OutlineModel::childHolding(BlockId block, size_t unit) const
{
    const auto& children = (*m_open.tree)[block].children;
    return createIndex(
        static_cast<int>(std::ranges::upper_bound(children, unit, {}, &Block::Child::unit) - children.begin()) - 1, 0,
        static_cast<quintptr>(block));
}

QModelIndex OutlineModel::indexOf(const Selection& selection) const
{
    if (m_found) {
        const auto found = std::ranges::lower_bound(*m_found, selection.node);
        return found != m_found->end() && *found == selection.node
                   ? index(static_cast<int>(found - m_found->begin()), 0)
                   : QModelIndex();
    }
    if (selection.node != NodeId::None)
        return childHolding(m_open.tree->blockOf(selection.node), m_open.tree->unitOfNode[selection.node]);
    if (selection.block == BlockId::None || selection.block == BlockId::Root)
        return {};
    return childHolding((*m_open.tree)[selection.block].parent, (*m_open.tree)[selection.block].begin);
}

QModelIndex OutlineModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, static_cast<quintptr>(blockAt(parent)))
                                         : QModelIndex();
}

QModelIndex OutlineModel::parent(const QModelIndex& index) const
{
    return index.isValid() && !m_found ? indexOf({.block = static_cast<BlockId>(index.internalId())}) : QModelIndex();
}

int OutlineModel::rowCount(const QModelIndex& parent) const
{
    if (!m_open.tree || blockAt(parent) == BlockId::None)
        return 0;
    return static_cast<int>(m_found ? m_found->size() : (*m_open.tree)[blockAt(parent)].children.size());
}

QVariant OutlineModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole && role != Qt::DecorationRole))
        return {};
    const Selection item = selectionAt(index);
    const Node* node = item.node == NodeId::None ? nullptr : &(*m_open.model)[item.node];
    if (role == Qt::DecorationRole)
        return node ? QVariant(Theme(QGuiApplication::palette()).of(traitsOf(*node).category)) : QVariant();
    if (node && role == Qt::ToolTipRole)
        return tooltipOf(qs(node->title()));
    if (node) {
        const std::string name = localName(*node);
        const bool saysMore =
            !name.starts_with(node->opType) && name != (*m_open.tree)[m_open.tree->blockOf(node->id)].name;
        return qs(m_found ? node->label : saysMore ? node->opType + "  " + name : node->opType);
    }
    const std::string& name =
        item.block != BlockId::None ? (*m_open.tree)[item.block].name : (*m_open.model)[item.value].name();
    return role == Qt::ToolTipRole ? tooltipOf(qs(name)) : qs(name);
}

} // namespace opscope
