#pragma once

#include "core/graph/model.h"

namespace opscope {

enum class BlockId : int32_t { None = -1, Root = 0 }; // NOLINT(performance-enum-size): it numbers every block.

/// One thing to draw: a node, or an input or output of a graph.
struct Unit {
    enum class Kind : uint8_t { Node, Input, Output };
    struct Read {
        ValueId value;
        int slot; ///< Of the node's inputs; -1 for what a body gives its owner.
    };

    Kind kind = Kind::Node;
    NodeId node = NodeId::None;
    ValueId value = ValueId::None;
    BlockId parent = BlockId::Root;
    std::vector<Read> reads; ///< Weights are not among them: they are drawn inside their readers.
    std::vector<ValueId> writes;
};

/// A run of units that folds into one box: a module, a body, or a part of a graph too long to lay out at once.
struct Block {
    struct Child {
        size_t unit; ///< The first, if it is a block.
        BlockId block = BlockId::None;
    };

    std::string name;
    BlockId parent = BlockId::None;
    GraphId body = GraphId::None; ///< If it is one.
    size_t begin = 0;
    size_t end = 0;
    std::vector<Child> children;
    int64_t nodeCount = 0;
    size_t signature = 0; ///< Of its operators, in order.
    int repeats = 1;      ///< Of its signature among its siblings.
};

/// A model as nested blocks. Units are in execution order and each block is a run of them, so no folding makes a cycle.
struct BlockTree {
    explicit BlockTree(const Model& model);

    const Block& operator[](BlockId id) const { return blocks[id]; }
    /// The innermost block around a node.
    BlockId blockOf(NodeId node) const { return units[unitOfNode[node]].parent; }
    bool contains(BlockId block, NodeId node) const
    {
        return unitOfNode[node] >= blocks[block].begin && unitOfNode[node] < blocks[block].end;
    }
    std::vector<NodeId> nodesOf(BlockId block) const;
    /// "layer3.1.conv1"
    std::string pathOf(BlockId block) const;

    std::vector<Unit> units;
    IdVector<BlockId, Block> blocks;
    IdVector<NodeId, size_t> unitOfNode; ///< An Identity of a weight has that of its first reader.
    IdVector<ValueId, size_t> lastReadingUnit;
};

/// Which blocks are open. The root always is.
using Folding = IdVector<BlockId, bool>;

/// Everything for a small model; for a large one, as many levels as make a readable overview.
Folding overviewFolding(const BlockTree& tree);

/// The weight that a value is, or is only another name for; else null.
const Value* weightBehind(const Model& model, ValueId id);

} // namespace opscope
