#pragma once

#include "core/graph/model.h"

namespace opscope {

/// A serialized model of this node alone, for inputs of these types and ranks. It is the same for all nodes that
/// differ only in names and sizes, so it serves as a key. Inputs are named `iK` and outputs `oK`, by slot.
/// An input that is absent or empty is not among the model's inputs: the model makes it itself.
std::string oneNodeModel(const Model& model, const Node& node, const Data& inputs);
bool isFedToOneNodeModel(const Datum& input);

/// Whether ONNX defines the operator in terms of others.
bool hasFunctionBody(const Node& node);
/// That definition as a model whose inputs are those of the node that are present. Null if it has none for them.
ModelPtr expandOperator(const Model& model, const Node& node, const Data& inputs);

/// Puts the outputs of either kind of model into the node's slots, with Absent for those that it omits.
Data spreadOverSlots(const Node& node, Data outputs);

} // namespace opscope
