#pragma once

// Conversions between ONNX's messages and our own types. Protobuf's headers are slow to compile,
// so only the files that speak ONNX's format include this.

#include "core/graph/model.h"

#include <onnx/onnx_pb.h>

namespace opscope {

Tensor fromProto(const onnx::TensorProto& proto);
LazyTensor fromProto(const onnx::SparseTensorProto& proto);
onnx::TensorProto toProto(const Tensor& tensor, const std::string& name = {});

TensorDesc fromProto(const onnx::TypeProto& proto, const std::string& name = {});
onnx::TypeProto toProto(const TensorDesc& desc);

/// Of any attribute but a single graph, which needs a model to live in.
AttributeValue fromProto(const onnx::AttributeProto& proto);
/// A graph attribute gets an empty graph.
onnx::AttributeProto toProto(const Attribute& attribute);

/// Its operator and attributes, bodies included, with no name, inputs or outputs.
onnx::NodeProto operationOf(const Model& model, const Node& node);
/// With its bodies, weights and all, under the model's own names.
onnx::NodeProto toProto(const Model& model, const Node& node);

} // namespace opscope
