#include "core/drawing/graph_layout.h"

#include "core/drawing/frame_layout.h"
#include "core/system/cancellation.h"

#include <unordered_set>

namespace opscope {
namespace {

using namespace geometry;

constexpr double portSpacing = 11;
constexpr size_t mostLabels = 6;

class GraphPlanner {
public:
    GraphPlanner(const Captions& captions, const BlockTree& tree, const Folding& folding, RankPlacer& placer,
                 const std::stop_token& stop)
        : m_captions(captions), m_tree(tree), m_folding(folding), m_placer(placer), m_stop(stop)
    {}

    Drawing plan()
    {
        m_drawing.boxOfUnit.resize(m_tree.units.size());
        const Item whole = addContent(BlockId::Root);
        m_drawing.bounds = {0, 0, whole.width, whole.height};
        return std::move(m_drawing);
    }

private:
    /// How much of the drawing there was at some moment. What an item added is between two marks.
    struct Mark {
        size_t boxes;
        size_t wires;
        size_t labels;
    };

    Mark mark() const { return {m_drawing.boxes.size(), m_drawing.wires.size(), m_drawing.labels.size()}; }

    void move(Mark from, Mark to, Point by)
    {
        const auto shift = [by](auto& placed) {
            placed.x += by.x;
            placed.y += by.y;
        };
        for (size_t index = from.boxes; index < to.boxes; ++index)
            shift(m_drawing.boxes[index].rect);
        for (size_t index = from.labels; index < to.labels; ++index)
            shift(m_drawing.labels[index].rect);
        for (size_t index = from.wires; index < to.wires; ++index)
            std::ranges::for_each(m_drawing.wires[index].points, shift);
    }

    Item addContent(BlockId id)
    {
        throwIfStopped(m_stop);
        std::vector<Item> items;
        std::vector<Mark> marks{mark()};
        for (const Block::Child& child : m_tree[id].children) {
            items.push_back(child.block == BlockId::None ? addUnit(child.unit)
                            : m_folding[child.block]     ? addFrame(child.block)
                                                         : addFolded(child.block));
            marks.push_back(mark());
        }
        FrameLayout layout = layOutFrame(
            std::move(items), [&](ValueId value) { return m_tree.lastReadingUnit[value] >= m_tree[id].end; }, m_placer);
        for (size_t item = 0; item < layout.corners.size(); ++item)
            move(marks[item], marks[item + 1], layout.corners[item]);
        m_drawing.wires.append_range(layout.wires | std::views::as_rvalue);
        return std::move(layout.whole);
    }

    Item addFrame(BlockId id)
    {
        const size_t index = m_drawing.boxes.size();
        const double titleWidth = m_drawing.boxes.emplace_back(m_captions.frame(id)).rect.width;
        const Mark start = mark();
        Item item = addContent(id);
        // The wires come in beside the title, never through it.
        const double firstInput =
            item.inputs.empty() ? titleWidth : std::ranges::min(item.inputs, {}, &Item::Port::x).x;
        const Point inset{std::max(framePadding, titleWidth - markWidth - firstInput), frameHeader - 6};
        move(start, mark(), inset);
        item.axis += inset.x;
        item.width = std::max(inset.x + item.width + framePadding, titleWidth);
        item.height += inset.y;
        for (auto* ports : {&item.inputs, &item.outputs}) {
            for (Item::Port& port : *ports)
                port.x += inset.x;
        }
        for (const Item::Port& port : item.inputs)
            m_drawing.wires.push_back({port.value, {{port.x, 0}, {port.x, inset.y}}});
        m_drawing.boxes[index].rect = {0, 0, item.width, item.height};
        return item;
    }

    Item addUnit(size_t index)
    {
        const Unit& unit = m_tree.units[index];
        std::vector<Item::Port> inputs;
        inputs.reserve(unit.reads.size());
        for (const Unit::Read& read : unit.reads)
            inputs.push_back({read.value, 0, unit.reads.size() > 1 ? read.slot : -1});
        std::vector<ValueId> outputs = unit.writes;
        std::erase_if(outputs,
                      [&](ValueId value) { return m_tree.lastReadingUnit[value] <= index && unit.writes.size() > 1; });
        m_drawing.boxOfUnit[index] = m_drawing.boxes.size();
        return addBox(m_captions.boxOf(unit), std::move(inputs), outputs);
    }

    Item addFolded(BlockId id)
    {
        const Block& block = m_tree[id];
        std::unordered_set<ValueId> known;
        std::vector<Item::Port> inputs;
        std::vector<ValueId> outputs;
        for (size_t index = block.begin; index < block.end; ++index) {
            m_drawing.boxOfUnit[index] = m_drawing.boxes.size();
            for (const Unit::Read& read : m_tree.units[index].reads) {
                if (known.insert(read.value).second)
                    inputs.push_back({read.value});
            }
            for (const ValueId value : m_tree.units[index].writes) {
                known.insert(value);
                if (m_tree.lastReadingUnit[value] >= block.end)
                    outputs.push_back(value);
            }
        }
        return addBox(m_captions.foldedBox(id), std::move(inputs), outputs);
    }

    /// The item is the box with a row of labels below it, one on each output.
    Item addBox(Box box, std::vector<Item::Port> inputs, const std::vector<ValueId>& outputs)
    {
        std::vector<Label> labels;
        double rowWidth = 0;
        for (const ValueId value : outputs) {
            labels.push_back(outputs.size() <= mostLabels ? m_captions.labelOf(value)
                                                          : Label{value, {0, 0, portSpacing - 4, 0}});
            rowWidth += labels.back().rect.width + 4;
        }
        const double portSpan =
            labels.size() < 2
                ? 0
                : rowWidth - std::min(labels.front().rect.width, labels.back().rect.width) + 2 * portSpacing;
        box.rect.width = std::max({box.rect.width, portSpacing * static_cast<double>(inputs.size() + 1), portSpan});
        const double width = std::max(box.rect.width, rowWidth);
        box.rect.x = (width - box.rect.width) / 2;
        const double height = box.rect.height + (labels.empty() ? 0 : labelGap + labelHeight);
        Item item{width, height, width / 2, true, box.rect.x + 4, box.rect.right() - 4, std::move(inputs)};

        double x = (width - rowWidth) / 2 + 2;
        for (Label& label : labels) {
            label.rect.x = std::exchange(x, x + label.rect.width + 4);
            label.rect.y = box.rect.height + labelGap;
            const double port = item.outputs.emplace_back(label.value, label.rect.x + label.rect.width / 2).x;
            m_drawing.wires.push_back({label.value, {{port, box.rect.height}, {port, height}}});
            if (!label.text.empty())
                m_drawing.labels.push_back(std::move(label));
        }
        m_drawing.boxes.push_back(std::move(box));
        return item;
    }

    const Captions& m_captions;
    const BlockTree& m_tree;
    const Folding& m_folding;
    RankPlacer& m_placer;
    const std::stop_token& m_stop;
    Drawing m_drawing;
};

} // namespace

Drawing layOutGraph(const Captions& captions, const BlockTree& tree, const Folding& folding, RankPlacer& placer,
                    const std::stop_token& stop)
{
    return GraphPlanner(captions, tree, folding, placer, stop).plan();
}

} // namespace opscope
