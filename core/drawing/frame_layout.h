#pragma once

#include "core/drawing/drawing.h"
#include "core/drawing/rank_placer.h"

namespace opscope {

/// Something already sized, to be placed in a frame: a box, or an open frame. Its x values are from its own left edge.
struct Item {
    struct Port {
        ValueId value;
        double x = 0;
        int slot = -1;
    };

    double width = 0;
    double height = 0;
    double axis = 0; ///< What is lined up with its neighbours above and below.
    /// If so, its inputs are spread over [left, right] of its top in the order of their sources, whatever their `x`.
    bool isBox = false;
    double left = 0;
    double right = 0;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
};

struct FrameLayout {
    Item whole;                 ///< The content as one item. Its wires reach its top and bottom edges.
    std::vector<Point> corners; ///< Of the items.
    std::vector<Wire> wires;
};

/// Places items in ranks, top down, and routes one branching wire for each value. The items are in execution order.
/// Values that no item makes enter at the top, and `leaves` says which go out at the bottom.
FrameLayout layOutFrame(std::vector<Item> items, const std::function<bool(ValueId)>& leaves, RankPlacer& placer);

} // namespace opscope
