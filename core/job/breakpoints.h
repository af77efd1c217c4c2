#pragma once

#include "core/compare/comparison.h"

#include <set>

namespace opscope {

struct Breakpoints {
    // These stop before a node runs.
    std::set<NodeId> nodes;
    std::set<std::string> opTypes;
    // These stop after it.
    bool onDivergence = false;
    bool onNonFinite = false;    ///< A NaN or inf that no constant or earlier value explains.
    std::optional<double> bound; ///< On max |x|, likewise.

    bool operator==(const Breakpoints&) const = default;

    bool stopsBefore(const Node& node) const { return nodes.contains(node.id) || opTypes.contains(node.opType); }
    /// Why to stop after this step, if at all. `dependsOnInput` is false for a node that only computes constants.
    std::optional<std::string> reasonAfter(const StepResult& step, bool dependsOnInput, const Workers& workers) const;
};

} // namespace opscope
