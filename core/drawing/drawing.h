#pragma once

#include "core/drawing/block_tree.h"
#include "core/semantics/catalogue.h"

namespace opscope {

struct Point {
    double x = 0;
    double y = 0;
};

struct Rect {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    double right() const { return x + width; }
    double bottom() const { return y + height; }
};

struct Box {
    enum class Kind : uint8_t { Node, Input, Output, Folded, Frame };

    Kind kind = Kind::Node;
    Rect rect;
    NodeId node = NodeId::None;
    ValueId value = ValueId::None;
    BlockId block = BlockId::None;
    Category category = Category::Other;
    std::string title;
    std::vector<std::string> lines;
};

/// A piece of an edge. Pieces join end to end where an edge branches or crosses a frame.
struct Wire {
    ValueId value;
    /// Each is below the one before. Where x changes too, the wire bends over between them.
    std::vector<Point> points;
    bool endsAtBox = false;
    int slot = -1; ///< The input that it feeds, where a node has several.
};

/// A tensor's shape, dtype and format, on its wire just below the box that makes it.
struct Label {
    ValueId value;
    Rect rect;
    std::string text;
};

/// A graph laid out. A frame comes before the boxes in it.
struct Drawing {
    Rect bounds;
    std::vector<Box> boxes;
    std::vector<Wire> wires;
    std::vector<Label> labels;
    std::vector<size_t> boxOfUnit; ///< Its own, or that of the folded block around it.
};

/// The sizes that layout and painting agree on.
namespace geometry {
constexpr double titleHeight = 22;
constexpr double lineHeight = 15;
constexpr double textPadding = 8;
constexpr double markWidth = 18; ///< Beside a title, for its status.
constexpr double labelHeight = 15;
constexpr double labelGap = 5;
constexpr double frameHeader = 24;
constexpr double framePadding = 14;
} // namespace geometry

} // namespace opscope
