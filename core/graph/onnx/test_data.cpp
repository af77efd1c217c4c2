#include "core/graph/test_data.h"

#include "core/graph/onnx/protos.h"
#include "core/system/error.h"
#include "core/system/input_file.h"
#include "core/system/output_file.h"

#include <onnx/onnx-data.pb.h>

namespace opscope {
namespace {

template <class Message>
Message parse(const std::filesystem::path& path)
{
    const InputFile file(path);
    Message message;
    if (!message.ParseFromString(file.readText(0, file.size())))
        throw Error("is not a {}, or is damaged", std::string(message.GetTypeName()));
    return message;
}

Datum fromSequence(const onnx::SequenceProto& proto, DType dtype)
{
    Data items;
    for (const onnx::TensorProto& tensor : proto.tensor_values())
        items.emplace_back(fromProto(tensor));
    for (const onnx::SequenceProto& sequence : proto.sequence_values())
        items.push_back(fromSequence(sequence, dtype));
    return Datum::sequence(dtype, std::move(items));
}

onnx::SequenceProto toSequence(const Datum& datum)
{
    onnx::SequenceProto proto;
    proto.set_elem_type(onnx::SequenceProto::TENSOR);
    for (const Datum& item : datum.items()) {
        if (item.kind() != DatumKind::Map) {
            *proto.add_tensor_values() = toProto(item.tensor());
            continue;
        }
        proto.set_elem_type(onnx::SequenceProto::MAP);
        onnx::MapProto& map = *proto.add_map_values();
        const Tensor& keys = item.items()[0].tensor();
        map.set_key_type(static_cast<int>(keys.dtype()));
        if (keys.dtype() == DType::String)
            map.mutable_string_keys()->Assign(keys.values<std::string>().begin(), keys.values<std::string>().end());
        else
            map.mutable_keys()->Assign(keys.values<int64_t>().begin(), keys.values<int64_t>().end());
        *map.mutable_values() = toSequence(Datum::sequence(item.dtype(), {item.items()[1]}));
    }
    return proto;
}

std::string serialize(const std::string& name, const Datum& datum)
{
    if (datum.isTensor())
        return toProto(datum.tensor(), name).SerializeAsString();
    if (datum.kind() == DatumKind::Sequence)
        return toSequence(datum).SerializeAsString();
    onnx::OptionalProto proto;
    for (const Datum& content : datum.items()) {
        proto.set_elem_type(content.isTensor() ? onnx::OptionalProto::TENSOR : onnx::OptionalProto::SEQUENCE);
        if (content.isTensor())
            *proto.mutable_tensor_value() = toProto(content.tensor());
        else
            *proto.mutable_sequence_value() = toSequence(content);
    }
    return proto.SerializeAsString();
}

} // namespace

Datum readTestDatum(const std::filesystem::path& path, const TensorDesc& declared)
{
    if (declared.isTensor())
        return readTensorMessage(path).second;
    if (declared.containers[0].kind == DatumKind::Sequence)
        return fromSequence(parse<onnx::SequenceProto>(path), declared.dtype);
    if (declared.containers[0].kind == DatumKind::Map)
        throw Error("holds a map, which cannot be read");
    const auto optional = parse<onnx::OptionalProto>(path);
    if (optional.has_sequence_value())
        return Datum::optional(declared.dtype, fromSequence(optional.sequence_value(), declared.dtype));
    return Datum::optional(declared.dtype, optional.has_tensor_value() ? fromProto(optional.tensor_value()) : Datum());
}

std::pair<std::string, Tensor> readTensorMessage(const std::filesystem::path& path)
{
    const auto proto = parse<onnx::TensorProto>(path);
    return {proto.name(), fromProto(proto)};
}

void writeTestData(Drafts& drafts, const std::filesystem::path& folder, std::string_view prefix,
                   const std::vector<std::string>& names, const Data& data)
{
    if (std::error_code failure; !std::filesystem::create_directories(folder, failure) && failure)
        throw Error("{}: cannot be made: {}", folder.string(), failure.message());
    const auto pathOf = [&](size_t index) { return folder / formatted("{}_{}.pb", prefix, index); };
    for (size_t index = 0; index < data.size(); ++index)
        drafts.write(pathOf(index), serialize(names[index], data[index]));
    // What an earlier, longer list left would be read as part of this one.
    for (size_t index = data.size(); std::filesystem::exists(pathOf(index)); ++index)
        drafts.remove(pathOf(index));
}

} // namespace opscope
