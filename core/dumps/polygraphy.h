#pragma once

#include "core/dumps/dump.h"

namespace opscope {

/// Saved inputs or outputs, one sample for each iteration. `#TEXT` after the path chooses among runners.
std::vector<DumpSample> readPolygraphy(const std::filesystem::path& pathAndRunner);

} // namespace opscope
