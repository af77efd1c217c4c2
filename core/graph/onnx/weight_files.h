#pragma once

#include "core/graph/onnx/outline.h"
#include "core/tensor/lazy_tensor.h"

#include <map>

namespace opscope {

/// Throws if the location leaves the model's folder.
std::filesystem::path externalPath(const std::filesystem::path& model, const std::string& location);

/// Finds a model's tensors: in their messages, left in the model file, or in external data beside it.
class WeightFiles {
public:
    /// `modelFile` is null for a model that has no file.
    explicit WeightFiles(std::shared_ptr<const InputFile> modelFile) : m_modelFile(std::move(modelFile)) {}

    /// Throws if the data is missing or too short, without reading it.
    LazyTensor locate(const onnx::TensorProto& proto);
    std::vector<std::filesystem::path> externalFiles() const;

private:
    std::shared_ptr<const InputFile> openExternal(const std::string& location);

    std::shared_ptr<const InputFile> m_modelFile;
    std::map<std::string, std::shared_ptr<const InputFile>> m_externalFiles;
};

} // namespace opscope
