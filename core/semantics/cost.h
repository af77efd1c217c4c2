#pragma once

#include "core/graph/analysis.h"

namespace opscope {

/// Arithmetic operations, a multiply-add counting as two. Moving data counts as none.
double operationsOf(const Node& node, const Data& inputs, const Data& outputs);

/// How many times the usual rounding a right implementation may have, for the size of this node's operands.
/// It grows with very long sums, and with the coordinates at which a plane or a sine is sampled.
double roundingGrowth(const Node& node, const Data& inputs, const Datum& output);

/// Of a node, a block or a model. A body counts once, and free dimensions count as 1.
struct Cost {
    double operations = 0;
    double parameters = 0;
    double weightBytes = 0;
    double outputBytes = 0;
    bool isPartial = false; ///< Some sizes are not known.
};

/// A weight that several of the nodes share counts once.
Cost costOf(const Model& model, const Analysis& analysis, std::span<const NodeId> nodes);
Cost costOf(const Model& model, const Analysis& analysis);

} // namespace opscope
