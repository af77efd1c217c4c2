#pragma once

#include "core/job/finding.h"

namespace opscope {

/// Stepping undoes fusion, and hides the faults that only fusion brings. This runs the whole graph on a backend that
/// rewrites graphs. If it then disagrees with the same nodes stepped, the finding names the smallest range that does.
std::optional<Finding> checkWholeGraph(const Plan& plan, const std::stop_token& stop);

} // namespace opscope
