#pragma once

#include "core/graph/analysis.h"

namespace opscope {

/// Applies ONNX's rule for each node in turn, folding shape arithmetic as it goes.
/// ONNX's own pass over a graph does not fold, and so loses most of a traced transformer's shapes.
Analysis inferShapes(const Model& model, const ConstantFolder& fold, const Assumptions& assumptions);

} // namespace opscope
