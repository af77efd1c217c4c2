#pragma once

#include "core/execution/backend.h"

namespace opscope {

/// Our own kernels, and ONNX's function bodies for the operators that are made of others.
BackendPtr makeCpuBackend(Workers workers);

} // namespace opscope
