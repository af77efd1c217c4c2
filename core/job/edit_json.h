#pragma once

#include "core/graph/edit.h"
#include "core/system/json.h"

namespace opscope {

Json toJson(const Edit& edit);
/// Throws if it does not suit the node.
Edit editFrom(const Json& json, const Node& node);

} // namespace opscope
