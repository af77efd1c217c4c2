#pragma once

#include "core/execution/backend.h"

namespace opscope {

/// Runs a float model on `cpu` in double precision. Its results have the model's dtypes, but each carries the
/// doubles behind it, and those are what the next node reads.
BackendPtr makeDoubleBackend(BackendPtr cpu);

} // namespace opscope
