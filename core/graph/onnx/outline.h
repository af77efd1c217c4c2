#pragma once

#include "core/system/input_file.h"

#include <onnx/onnx_pb.h>

#include <optional>

namespace opscope {

/// Parses a model file without reading its large tensors: each is left with a note of where its bytes are.
void readOutline(const InputFile& file, onnx::ModelProto& outline);

struct FileRange {
    int64_t offset;
    int64_t length;
};

/// Where in the model file `readOutline` left the tensor's raw data, if it did.
std::optional<FileRange> skippedData(const onnx::TensorProto& tensor);

} // namespace opscope
