#pragma once

#include "core/graph/analysis.h"

namespace opscope {

/// "ai.onnx 17, com.microsoft 1"
std::string opsetsOf(const Model& model);

/// What `opscope info` prints.
std::string modelSummary(const Model& model, const Analysis& analysis, const std::vector<Problem>& problems);

} // namespace opscope
