#include "core/graph/onnx/weight_files.h"

#include "core/graph/onnx/protos.h"
#include "core/system/error.h"
#include "core/tensor/tensor_in_file.h"

#include <charconv>
#include <ranges>

namespace opscope {
namespace {

std::optional<std::string> externalEntry(const onnx::TensorProto& proto, std::string_view key)
{
    for (const auto& entry : proto.external_data()) {
        if (entry.key() == key)
            return entry.value();
    }
    return std::nullopt;
}

std::optional<int64_t> externalNumber(const onnx::TensorProto& proto, std::string_view key)
{
    const auto text = externalEntry(proto, key);
    if (!text)
        return std::nullopt;
    int64_t number = -1;
    std::from_chars(text->data(), text->data() + text->size(), number);
    if (number < 0)
        throw Error("its {} '{}' is not a byte count", key, *text);
    return number;
}

} // namespace

std::filesystem::path externalPath(const std::filesystem::path& model, const std::string& location)
{
    // Judged by its spelling, since download caches keep every file as a link to elsewhere.
    const std::filesystem::path relative = std::filesystem::path(location).lexically_normal();
    if (relative.empty() || relative.is_absolute() || *relative.begin() == ".." || location.contains('\0'))
        throw Error("is outside the model's folder");
    return model.parent_path() / relative;
}

std::vector<std::filesystem::path> WeightFiles::externalFiles() const
{
    return {std::from_range, m_externalFiles | std::views::values | std::views::transform(&InputFile::path)};
}

LazyTensor WeightFiles::locate(const onnx::TensorProto& proto)
{
    const DType dtype = dtypeFromOnnx(proto.data_type());
    const Shape shape(proto.dims().begin(), proto.dims().end());
    if (const auto range = skippedData(proto); range && m_modelFile)
        return tensorInFile(m_modelFile, range->offset, range->length, dtype, shape);
    if (proto.data_location() != onnx::TensorProto::EXTERNAL)
        return LazyTensor(fromProto(proto));

    const std::string location = externalEntry(proto, "location").value_or("");
    return within(formatted("external data file '{}'", location), [&] {
        return tensorInFile(openExternal(location), externalNumber(proto, "offset").value_or(0),
                            externalNumber(proto, "length"), dtype, shape);
    });
}

std::shared_ptr<const InputFile> WeightFiles::openExternal(const std::string& location)
{
    if (const auto open = m_externalFiles.find(location); open != m_externalFiles.end())
        return open->second;
    if (!m_modelFile)
        throw Error("is outside the model's folder");
    auto file = std::make_shared<const InputFile>(externalPath(m_modelFile->path(), location));
    m_externalFiles.emplace(location, file);
    return file;
}

} // namespace opscope
