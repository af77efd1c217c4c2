#pragma once

#include "core/graph/model.h"

#include <onnx/onnx_pb.h>

namespace opscope {

/// Of a message that holds all of its own tensors.
ModelPtr readModel(const onnx::ModelProto& proto);

} // namespace opscope
