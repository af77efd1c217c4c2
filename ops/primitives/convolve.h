#pragma once

#include "ops/op_call.h"

namespace opscope {

/// ONNX's Conv with the node's window and groups, in float or double. `bias` has one element for each output channel.
Tensor convolve(const Node& node, const Tensor& x, const Tensor& weight, const Tensor& bias, const Workers& workers);

/// Throws unless the weight is M x C/group x kernel for this input.
void checkConvWeight(const Node& node, const Tensor& x, const Tensor& weight);

} // namespace opscope
