#pragma once

#include "core/graph/edit.h"

namespace opscope {

/// Reads a model's structure. Large weights stay on disk until they are used.
ModelPtr loadModel(const std::filesystem::path& path);

/// From a serialized model that holds all of its own tensors.
ModelPtr decodeModel(const std::string& bytes);

/// From ONNX's text syntax.
ModelPtr parseModel(const std::string& text);

/// By name, of the outputs whose rank is no longer the declared one.
using OutputRanks = std::map<std::string, int64_t>;

/// Writes the model with these edits and otherwise as it was, whole or not at all, and never over itself.
/// In another folder it gets its own copy of any external data. With `newShapes`, declared sizes that the edits
/// could reach are dropped.
void saveModel(const Model& model, const Edits& edits, const std::optional<OutputRanks>& newShapes,
               const std::filesystem::path& path);

} // namespace opscope
