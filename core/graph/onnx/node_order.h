#pragma once

#include <onnx/onnx_pb.h>

#include <vector>

namespace opscope {

using NodeProtos = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

/// Positions in an order that can be run, which is the file's if that can be. Throws on a cycle.
std::vector<int> executionOrder(const NodeProtos& nodes);

} // namespace opscope
