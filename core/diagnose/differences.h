#pragma once

#include "core/graph/model.h"

namespace opscope {

/// What differs between two paired nodes, a phrase each: the operator, attributes, and weights to the element.
std::vector<std::string> differencesBetween(const Model& ours, const Node& node, const Model& theirs, const Node& twin);

/// Where an error lies and what it looks like, for when no edit explains it.
std::string describeError(const Datum& result, const Datum& expected, const Format& format);

} // namespace opscope
