#include "core/drawing/block_tree.h"

#include "core/graph/scopes.h"
#include "core/system/formatted.h"

#include <unordered_map>

namespace opscope {
namespace {

/// Bounds the work of laying out one block.
constexpr size_t mostChildren = 1000;
constexpr size_t childrenPerPart = 100;
constexpr size_t shownWhole = 160;
constexpr size_t shownInOverview = 64;

using Scope = std::vector<std::string>;

bool isWeightAlias(const Model& model, const Node& node)
{
    return node.outputs.size() == 1 && node.outputs[0] != ValueId::None && weightBehind(model, node.outputs[0]);
}

/// Nodes that an optimiser added have no scope. Each gets the one that its two neighbours share.
std::vector<Scope> scopesOf(const Model& model, const std::vector<NodeId>& nodes)
{
    std::vector<Scope> scopes;
    size_t unscopedFrom = 0;
    for (const NodeId id : nodes) {
        const Node& node = model[id];
        const Scope& scope = scopes.emplace_back(scopeOf(node));
        if (node.exporterScopes.empty() && !node.name.contains('/'))
            continue;
        if (unscopedFrom > 0 && unscopedFrom + 1 < scopes.size()) {
            const Scope shared(scope.begin(), std::ranges::mismatch(scope, scopes[unscopedFrom - 1]).in1);
            std::fill(scopes.begin() + static_cast<ptrdiff_t>(unscopedFrom), scopes.end() - 1, shared);
        }
        unscopedFrom = scopes.size();
    }
    return scopes;
}

class Builder {
public:
    Builder(const Model& model, BlockTree& tree) : m_model(model), m_tree(tree) {}

    void build()
    {
        m_tree.units.reserve(m_model.nodes.size());
        const BlockId root = open("");
        addGraph(m_model.main(), root);
        for (const ValueId output : m_model.main().outputs)
            addUnit(root, {.kind = Unit::Kind::Output, .value = output}, {{output, 0}});
        close(root);
        for (const Node& node : m_model.nodes | std::views::reverse) {
            if (isWeightAlias(m_model, node))
                m_tree.unitOfNode[node.id] = m_tree.unitOfNode[m_model[node.outputs[0]].readers.back()];
        }
    }

private:
    BlockId open(std::string name)
    {
        return m_tree.blocks.add({.name = std::move(name), .begin = m_tree.units.size()});
    }

    void adopt(BlockId parent, BlockId child)
    {
        m_tree.blocks[parent].children.push_back({m_tree[child].begin, child});
    }

    void addUnit(BlockId block, Unit unit, const std::vector<Unit::Read>& reads)
    {
        for (const Unit::Read& read : reads) {
            if (read.value != ValueId::None && !weightBehind(m_model, read.value)) {
                unit.reads.push_back(read);
                m_tree.lastReadingUnit[read.value] = m_tree.units.size();
            }
        }
        m_tree.blocks[block].children.push_back({m_tree.units.size()});
        m_tree.units.push_back(std::move(unit));
    }

    void addGraph(const Graph& graph, BlockId block)
    {
        for (const auto [position, input] : graph.inputs | std::views::enumerate) {
            // A body's inputs start as its owner's, in the same positions.
            const bool isFed = graph.owner != NodeId::None && position < std::ssize(m_model[graph.owner].inputs);
            addUnit(block, {.kind = Unit::Kind::Input, .value = input, .writes = {input}},
                    {{isFed ? m_model[graph.owner].inputs[position] : ValueId::None, 0}});
        }
        std::vector<NodeId> nodes = graph.nodes;
        std::erase_if(nodes, [&](NodeId id) { return isWeightAlias(m_model, m_model[id]); });
        const std::vector<Scope> scopes = scopesOf(m_model, nodes);
        addNodes(nodes, scopes, 0, block);
    }

    void addNodes(std::span<const NodeId> nodes, std::span<const Scope> scopes, size_t level, BlockId block)
    {
        for (size_t begin = 0, end = 0; begin < nodes.size(); begin = end) {
            const Scope& first = scopes[begin];
            const auto sharesLevel = [&](size_t depth) {
                return [&first, depth](const Scope& scope) {
                    return depth < first.size() && depth < scope.size() && scope[depth] == first[depth];
                };
            };
            end =
                std::find_if_not(scopes.begin() + static_cast<ptrdiff_t>(begin) + 1, scopes.end(), sharesLevel(level)) -
                scopes.begin();
            if (end - begin == 1) {
                addNode(m_model[nodes[begin]], block);
                continue;
            }
            // Levels that hold nothing but one another are one block.
            const auto run = scopes.subspan(begin, end - begin);
            std::string name = first[level];
            size_t inner = level + 1;
            for (; std::ranges::all_of(run, sharesLevel(inner)); ++inner)
                name += "." + first[inner];
            const BlockId child = run.size() == nodes.size() && level == 0 ? block : open(std::move(name));
            addNodes(nodes.subspan(begin, end - begin), run, inner, child);
            if (child != block) {
                close(child);
                adopt(block, child);
            }
        }
    }

    void addNode(const Node& node, BlockId block)
    {
        std::vector<Unit::Read> reads;
        for (const auto [slot, input] : node.inputs | std::views::enumerate)
            reads.push_back({input, static_cast<int>(slot)});
        for (const GraphId id : node.bodies) {
            for (const ValueId output : m_model[id].outputs)
                reads.push_back({output, -1});
            if (m_model[id].nodes.empty() && m_model[id].inputs.empty())
                continue;
            const BlockId body = open(m_model[id].name);
            m_tree.blocks[body].body = id;
            addGraph(m_model[id], body);
            close(body);
            adopt(block, body);
        }
        m_tree.unitOfNode[node.id] = m_tree.units.size();
        Unit unit{.node = node.id, .writes = node.outputs};
        std::erase(unit.writes, ValueId::None);
        addUnit(block, std::move(unit), reads);
    }

    void close(BlockId id)
    {
        while (m_tree[id].children.size() > mostChildren)
            splitIntoParts(id);
        summarize(id);
    }

    void splitIntoParts(BlockId id)
    {
        const std::vector<Block::Child> children = std::exchange(m_tree.blocks[id].children, {});
        for (const auto some : children | std::views::chunk(childrenPerPart)) {
            const BlockId part =
                m_tree.blocks.add({.begin = some.front().unit, .children = {some.begin(), some.end()}});
            summarize(part);
            m_tree.blocks[part].name =
                formatted("{} to {}", withSeparators(static_cast<int64_t>(m_tree[part].begin) + 1),
                          withSeparators(static_cast<int64_t>(m_tree[part].end)));
            adopt(id, part);
        }
    }

    void summarize(BlockId id)
    {
        Block& block = m_tree.blocks[id];
        block.end = block.begin;
        std::unordered_map<size_t, int> repeats;
        for (const Block::Child& child : block.children) {
            if (child.block != BlockId::None) {
                Block& inner = m_tree.blocks[child.block];
                inner.parent = id;
                block.end = inner.end;
                block.nodeCount += inner.nodeCount;
                block.signature = block.signature * 31 + inner.signature;
                ++repeats[inner.signature];
                continue;
            }
            Unit& unit = m_tree.units[child.unit];
            unit.parent = id;
            block.end = child.unit + 1;
            if (unit.node != NodeId::None) {
                ++block.nodeCount;
                block.signature = block.signature * 31 + std::hash<std::string>()(m_model[unit.node].opType);
            }
        }
        for (const Block::Child& child : block.children) {
            if (child.block != BlockId::None)
                m_tree.blocks[child.block].repeats = repeats[m_tree[child.block].signature];
        }
    }

    const Model& m_model;
    BlockTree& m_tree;
};

} // namespace

BlockTree::BlockTree(const Model& model) : unitOfNode(model.nodes.size()), lastReadingUnit(model.values.size())
{
    Builder(model, *this).build();
}

std::vector<NodeId> BlockTree::nodesOf(BlockId block) const
{
    std::vector<NodeId> nodes;
    for (const Unit& unit : std::span(units).subspan(blocks[block].begin, blocks[block].end - blocks[block].begin)) {
        if (unit.node != NodeId::None)
            nodes.push_back(unit.node);
    }
    return nodes;
}

std::string BlockTree::pathOf(BlockId block) const
{
    const BlockId parent = blocks[block].parent;
    return parent == BlockId::None || parent == BlockId::Root ? blocks[block].name
                                                              : pathOf(parent) + "." + blocks[block].name;
}

Folding overviewFolding(const BlockTree& tree)
{
    Folding folding(tree.blocks.size(), tree.units.size() <= shownWhole);
    size_t shown = 1;
    for (std::vector<BlockId> level{BlockId::Root}; !level.empty();) {
        std::vector<BlockId> next;
        for (const BlockId id : level) {
            shown += tree[id].children.size() - 1;
            for (const Block::Child& child : tree[id].children) {
                if (child.block != BlockId::None)
                    next.push_back(child.block);
            }
        }
        if (shown > shownInOverview && level[0] != BlockId::Root) {
            // A block that is most of the model says nothing folded, whatever it costs to open.
            for (const BlockId id : level)
                folding[id] = folding[id] || (2 * tree[id].nodeCount > tree[BlockId::Root].nodeCount &&
                                              tree[id].children.size() <= shownWhole);
            break;
        }
        for (const BlockId id : level)
            folding[id] = true;
        level = std::move(next);
    }
    return folding;
}

const Value* weightBehind(const Model& model, ValueId id)
{
    const Value& value = model[id];
    if (value.weight || value.producer == NodeId::None)
        return value.weight ? &value : nullptr;
    const Node& producer = model[value.producer];
    const bool isAlias = producer.is("Identity") && producer.inputs.size() == 1 &&
                         producer.inputs[0] != ValueId::None && !value.readers.empty() && !value.isGraphOutput;
    return isAlias && model[producer.inputs[0]].weight ? &model[producer.inputs[0]] : nullptr;
}

} // namespace opscope
