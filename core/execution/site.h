#pragma once

#include "core/graph/model.h"

#include <compare>

namespace opscope {

/// One execution of a node. With an output slot, it names a result.
struct Site {
    NodeId node = NodeId::None;
    std::vector<int64_t> iterations; ///< Of each enclosing Loop or Scan, outermost first.
    int sample = 0;

    bool operator==(const Site&) const = default;
};

/// Which of two sites of one sample a run reaches first. A node with bodies comes after everything in them.
std::strong_ordering executionOrder(const Model& model, const Site& a, const Site& b);

/// "Add 'sum', iteration 3"
std::string describe(const Model& model, const Site& site);

/// True of Loop and Scan.
bool iterates(const Node& node);

} // namespace opscope
