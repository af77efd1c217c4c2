#pragma once

#include "core/drawing/drawing.h"
#include "core/graph/analysis.h"

namespace opscope {

/// The widths of a font's ASCII letters, so that layout needs no toolkit.
struct LetterWidths {
    std::array<float, 128> ascii{};
    float narrowOther = 8; ///< Of two-byte letters, such as × and Greek.
    float wideOther = 13;

    double of(std::string_view text) const;
};

struct Typeface {
    LetterWidths title;
    LetterWidths small;
};

/// Without the modules that the frames around it already name, and without repeating its type.
std::string localName(const Node& node);

/// Decides what boxes and labels say, and so how large they are.
class Captions {
public:
    Captions(const Model& model, const Analysis& analysis, const BlockTree& tree, const Typeface& typeface)
        : m_model(model), m_analysis(analysis), m_tree(tree), m_typeface(typeface)
    {}

    // Each is at the origin.
    Box boxOf(const Unit& unit) const;
    Box foldedBox(BlockId id) const;
    /// As wide as its title needs.
    Box frame(BlockId id) const;
    Label labelOf(ValueId value) const;

private:
    Box sized(Box box) const;
    std::string weightLine(const Node& node, size_t slot, const Value& weight) const;

    const Model& m_model;
    const Analysis& m_analysis;
    const BlockTree& m_tree;
    const Typeface& m_typeface;
};

} // namespace opscope
