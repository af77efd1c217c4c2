#pragma once

#include "core/dumps/dump.h"
#include "core/execution/precision.h"

namespace opscope {

/// What one tensor's values show, or nothing if they are too few or too plain to show anything.
std::optional<Precision> apparentPrecision(const Tensor& tensor);
/// A dump saved as float32 may have been computed in float16 or int8, which its values show.
/// The model's inputs have no say: an image has 256 levels whatever is done with it.
Precision apparentPrecision(const DumpSample& entries, const Data& inputs);

} // namespace opscope
