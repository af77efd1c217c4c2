#include "core/drawing/captions.h"

#include "core/system/formatted.h"
#include "core/tensor/convert.h"

#include <cmath>

namespace opscope {
namespace {

using namespace geometry;

constexpr size_t longestName = 26;
constexpr size_t longestLine = 44;
constexpr size_t mostWeightLines = 5;
constexpr double narrowestBox = 76;

bool continuesLetter(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/// Names differ at their ends, so the end is what stays.
std::string shortened(std::string_view text, size_t longest)
{
    std::string kept(text.substr(text.size() - std::min(text.size(), longest)));
    std::ranges::replace_if(kept, [](unsigned char letter) { return letter < ' '; }, ' ');
    return kept.size() == text.size() ? kept
                                      : "…" + std::string(std::ranges::find_if_not(kept, continuesLetter), kept.end());
}

std::string titleOf(const BlockTree& tree, BlockId id)
{
    // A bare index says little without its list's name.
    const Block& block = tree[id];
    const bool isIndex = std::ranges::all_of(block.name, [](unsigned char letter) { return std::isdigit(letter); }) &&
                         block.parent != BlockId::Root;
    return shortened(isIndex ? titleOf(tree, block.parent) + "." + block.name : block.name, longestName);
}

} // namespace

std::string localName(const Node& node)
{
    std::string_view name = node.name;
    if (name.ends_with("/" + node.opType))
        name.remove_suffix(node.opType.size() + 1);
    return name == node.opType ? "" : shortened(name.substr(name.rfind('/') + 1), longestName);
}

double LetterWidths::of(std::string_view text) const
{
    double width = 0;
    for (const unsigned char byte : text)
        width += byte < 0x80 ? ascii[byte] : byte >= 0xe0 ? wideOther : byte >= 0xc0 ? narrowOther : 0;
    return width;
}

Box Captions::sized(Box box) const
{
    double width = m_typeface.title.of(box.title) + (box.kind == Box::Kind::Node  ? 1
                                                     : box.block != BlockId::None ? 2
                                                                                  : 0) *
                                                        markWidth;
    for (const std::string& line : box.lines)
        width = std::max(width, m_typeface.small.of(line));
    box.rect.width = std::max(narrowestBox, 4 * std::ceil((width + 2 * textPadding) / 4));
    box.rect.height = titleHeight + (box.lines.empty() ? 0 : lineHeight * static_cast<double>(box.lines.size()) + 6);
    return box;
}

std::string Captions::weightLine(const Node& node, size_t slot, const Value& weight) const
{
    const Schema::Parameter* parameter = node.schema ? Schema::at(node.schema->inputs, slot) : nullptr;
    const std::string name = parameter && !parameter->variadic ? parameter->name : std::to_string(slot);
    const Datum& constant = m_analysis.constants[weight.id];
    if (constant.isTensor() && constant.tensor().count() <= (isFloat(constant.dtype()) ? 1 : 6)) {
        const std::string values = previewOf(constant.tensor(), 6);
        if (values.size() <= longestName)
            return formatted("{} = {}", name, shortened(values, longestName));
    }
    return formatted("{}  {}", name, weight.declared.shapeText("×"));
}

Box Captions::boxOf(const Unit& unit) const
{
    if (unit.kind != Unit::Kind::Node)
        return sized({.kind = unit.kind == Unit::Kind::Input ? Box::Kind::Input : Box::Kind::Output,
                      .value = unit.value,
                      .title = shortened(m_model[unit.value].name(), longestName)});
    const Node& node = m_model[unit.node];
    Box box{.node = node.id, .category = traitsOf(node).category, .title = shortened(node.opType, longestName)};
    if (std::string name = localName(node); !name.empty())
        box.lines.push_back(std::move(name));
    size_t weights = 0;
    for (size_t slot = 0; slot < node.inputs.size(); ++slot) {
        const Value* weight = node.inputs[slot] == ValueId::None ? nullptr : weightBehind(m_model, node.inputs[slot]);
        if (weight && ++weights <= mostWeightLines)
            box.lines.push_back(weightLine(node, slot, *weight));
    }
    if (weights > mostWeightLines)
        box.lines.push_back(formatted("and {} more", weights - mostWeightLines));
    return sized(std::move(box));
}

Box Captions::foldedBox(BlockId id) const
{
    const Block& block = m_tree[id];
    // The operators that say most of what a block is come first among the categories.
    std::map<std::pair<int, std::string_view>, int> counts;
    for (const NodeId node : m_tree.nodesOf(id))
        ++counts[{static_cast<uint8_t>(static_cast<int>(traitsOf(m_model[node]).category) - 1), m_model[node].opType}];
    Box box{.kind = Box::Kind::Folded, .block = id, .title = titleOf(m_tree, id)};
    box.category = counts.empty() ? Category::Other : traitsOf(counts.begin()->first.second).category;
    box.lines.push_back(counted(block.nodeCount, "node") +
                        (block.repeats > 1 ? formatted(", one of {} alike", block.repeats) : ""));
    std::string summary;
    for (const auto& [opType, count] : counts | std::views::take(3)) {
        if (const std::string item = formatted("{}{} {}", summary.empty() ? "" : ", ", count, opType.second);
            summary.size() + item.size() <= longestLine - 10)
            summary += item;
    }
    if (!summary.empty())
        box.lines.push_back(summary);
    return sized(std::move(box));
}

Box Captions::frame(BlockId id) const
{
    return sized({.kind = Box::Kind::Frame, .block = id, .title = titleOf(m_tree, id)});
}

Label Captions::labelOf(ValueId value) const
{
    const TensorDesc& desc = m_analysis[value];
    std::string text = desc.dtype == DType::Undefined ? "?"
                       : desc.isTensor() ? formatted("{} {}", desc.shapeText("×"), infoOf(desc.dtype).shortName)
                                         : desc.typeText();
    if (desc.format.isKnown())
        text += " " + desc.format.axes;
    text = shortened(text, longestLine + 10);
    return {value, {0, 0, std::ceil(m_typeface.small.of(text)) + 8, labelHeight}, std::move(text)};
}

} // namespace opscope
