#pragma once

#include "core/graph/model.h"

#include <onnxruntime_cxx_api.h>

namespace opscope {

/// Shares the elements where it can, so the datum must outlive the value.
Ort::Value toOrt(const Datum& datum);

/// Takes the value over without copying it. `type` is what the session says that it is.
Datum fromOrt(Ort::Value value, Ort::ConstTypeInfo type);

} // namespace opscope
