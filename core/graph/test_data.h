#pragma once

#include "core/system/output_file.h"
#include "core/tensor/tensor_desc.h"

#include <filesystem>

namespace opscope {

/// A file of ONNX's test data is a bare message, so only the graph's declaration tells what kind.
Datum readTestDatum(const std::filesystem::path& path, const TensorDesc& declared);
/// The name inside a bare tensor message, with its content.
std::pair<std::string, Tensor> readTensorMessage(const std::filesystem::path& path);

/// Writes `PREFIX_K.pb` for each datum, making the folder if need be.
void writeTestData(Drafts& drafts, const std::filesystem::path& folder, std::string_view prefix,
                   const std::vector<std::string>& names, const Data& data);

} // namespace opscope
