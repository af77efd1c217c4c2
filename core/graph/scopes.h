#pragma once

#include "core/graph/node.h"

namespace opscope {

/// The modules that a node came from, outermost first, each named within its parent: {"layer3", "1", "conv1"}.
/// Read from PyTorch's metadata if there is any, else from the slashes in the node's name.
std::vector<std::string> scopeOf(const Node& node);

} // namespace opscope
