#pragma once

#include "core/tensor/tensor.h"

#include <filesystem>
#include <optional>

namespace opscope {

/// What a dump's file name says of the tensor inside.
struct FileName {
    std::string name;
    std::optional<int> slot;        ///< Set if `name` is a node's.
    std::optional<size_t> position; ///< Among the model's inputs or outputs, in ONNX's test data.
    bool isInput = false;
    int64_t time = 0;
    std::string format;
    DType dtype = DType::Undefined;
    std::optional<Shape> shape; ///< Set only together with the dtype.
};

FileName parseFileName(const std::string& fileName);

/// N of `test_data_set_N` and of QNN's `Result_N`.
std::optional<int64_t> sampleNumber(const std::string& folderName);
bool isRknnStage(const std::filesystem::path& folder);

} // namespace opscope
