#pragma once

#include "core/graph/analysis.h"

namespace opscope {

/// Spreads formats both ways from the operators that fix them, and from the user's overrides, which win.
/// A tensor keeps the first format to reach it, and what flows down comes before what flows back.
void inferFormats(const Model& model, const std::map<ValueId, Format>& overrides, Analysis& analysis);

} // namespace opscope
