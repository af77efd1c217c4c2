#pragma once

#include "core/job/results.h"

namespace opscope {

/// A row for each layer. No name from a model can become a spreadsheet formula.
std::string csvReport(const Results& results);

} // namespace opscope
