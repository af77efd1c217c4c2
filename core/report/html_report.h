#pragma once

#include "core/job/results.h"

namespace opscope {

/// One page with the findings, the chart of errors and the table of layers. It has no script and loads nothing.
std::string htmlReport(const Results& results);

} // namespace opscope
