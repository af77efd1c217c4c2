#include "core/dumps/safetensors.h"

#include "core/system/error.h"
#include "core/tensor/tensor_in_file.h"

#include <nlohmann/json.hpp>

namespace opscope {
namespace {

DType dtypeNamed(const std::string& name)
{
    using enum DType;
    static const std::map<std::string, DType> dtypes{
        {"F64", Float64}, {"F32", Float32}, {"F16", Float16}, {"BF16", BFloat16},        {"I64", Int64},
        {"I32", Int32},   {"I16", Int16},   {"I8", Int8},     {"U64", UInt64},           {"U32", UInt32},
        {"U16", UInt16},  {"U8", UInt8},    {"BOOL", Bool},   {"F8_E4M3", Float8E4M3FN}, {"F8_E5M2", Float8E5M2}};
    const auto found = dtypes.find(name);
    if (found == dtypes.end())
        throw Error("its dtype {} is not known", name);
    return found->second;
}

} // namespace

DumpSample readSafetensors(const std::filesystem::path& path)
{
    constexpr int64_t longestHeader = 100'000'000; // The format's own limit.
    const auto file = std::make_shared<const InputFile>(path);
    int64_t length = 0;
    file->read(0, std::as_writable_bytes(std::span(&length, 1)));
    if (length < 0 || length > std::min(longestHeader, file->size()))
        throw Error("is not a safetensors file, or is truncated");

    DumpSample entries;
    for (const auto& [name, item] : nlohmann::json::parse(file->readText(8, length)).items()) {
        if (name == "__metadata__")
            continue;
        entries.push_back({name, within(formatted("tensor '{}'", name), [&] {
                               const auto [begin, end] = item.at("data_offsets").get<std::array<int64_t, 2>>();
                               if (begin < 0 || end < begin || end > file->size())
                                   throw Error("lies outside the file, which may be truncated");
                               return tensorInFile(file, 8 + length + begin, end - begin, dtypeNamed(item.at("dtype")),
                                                   item.at("shape").get<Shape>());
                           })});
    }
    return entries;
}

} // namespace opscope
