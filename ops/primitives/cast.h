#pragma once

#include "ops/op_call.h"

namespace opscope {

/// `convert`, and also to the float8, float4 and sub-byte types, under the node's `saturate` and `round_mode`.
Tensor cast(const Tensor& x, DType to, const Node& node);

} // namespace opscope
