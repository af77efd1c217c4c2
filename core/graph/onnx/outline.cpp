#include "core/graph/onnx/outline.h"

#include "core/system/error.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wire_format_lite.h>

#include <climits>

namespace opscope {
namespace {

namespace io = google::protobuf::io;
using google::protobuf::internal::WireFormatLite;

constexpr std::string_view skippedKey = "opscope.skipped";
constexpr uint32_t smallestSkipped = 4096;

/// The messages through which a tensor can be reached.
enum class Message : uint8_t { Other, Model, Function, Graph, Node, Attribute, Tensor, RawData };

Message fieldType(Message parent, int field)
{
    using enum Message;
    struct Field {
        Message parent;
        int number;
        Message type;
    };
    constexpr auto fields = std::to_array<Field>({
        {Model, onnx::ModelProto::kGraphFieldNumber, Graph},
        {Model, onnx::ModelProto::kFunctionsFieldNumber, Function},
        {Function, onnx::FunctionProto::kNodeFieldNumber, Node},
        {Graph, onnx::GraphProto::kNodeFieldNumber, Node},
        {Graph, onnx::GraphProto::kInitializerFieldNumber, Tensor},
        {Node, onnx::NodeProto::kAttributeFieldNumber, Attribute},
        {Attribute, onnx::AttributeProto::kGFieldNumber, Graph},
        {Attribute, onnx::AttributeProto::kTFieldNumber, Tensor},
        {Tensor, onnx::TensorProto::kRawDataFieldNumber, RawData},
        {Tensor, onnx::TensorProto::kFloatDataFieldNumber, RawData}, // Packed, these are the same bytes.
        {Tensor, onnx::TensorProto::kDoubleDataFieldNumber, RawData},
    });
    for (const Field& candidate : fields) {
        if (candidate.parent == parent && candidate.number == field)
            return candidate.type;
    }
    return Other;
}

class FileStream final : public io::CopyingInputStream {
public:
    explicit FileStream(const InputFile& file) : m_file(file) {}

    int Read(void* buffer, int size) override // NOLINT(readability-identifier-naming)
    {
        const int64_t offset = m_position;
        const int count = Skip(size);
        m_file.read(offset, {static_cast<std::byte*>(buffer), static_cast<size_t>(count)});
        return count;
    }
    int Skip(int count) override // NOLINT(readability-identifier-naming)
    {
        count = static_cast<int>(std::min<int64_t>(count, m_file.size() - m_position));
        m_position += count;
        return count;
    }

private:
    const InputFile& m_file;
    int64_t m_position = 0;
};

void require(bool wellFormed)
{
    if (!wellFormed)
        throw Error("is not an ONNX model, or is damaged");
}

std::string skipRawData(io::CodedInputStream& in, int length)
{
    const FileRange range{in.CurrentPosition(), length};
    require(in.Skip(length));
    onnx::TensorProto note;
    auto* entry = note.add_external_data();
    entry->set_key(skippedKey);
    entry->set_value(reinterpret_cast<const char*>(&range), sizeof range);
    return note.SerializeAsString();
}

/// Copies one message's wire format up to the stream's limit, less the large tensors' bytes.
std::string copyMessage(io::CodedInputStream& in, Message type)
{
    std::string copy;
    io::StringOutputStream stream(&copy);
    io::CodedOutputStream out(&stream);
    require(in.IncrementRecursionDepth());
    while (in.BytesUntilLimit() > 0) {
        const uint32_t tag = in.ReadTag();
        const int field = WireFormatLite::GetTagFieldNumber(tag);
        const Message child = fieldType(type, field);
        if (child == Message::Other ||
            WireFormatLite::GetTagWireType(tag) != WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
            require(WireFormatLite::SkipField(&in, tag, &out));
            continue;
        }
        uint32_t length = 0;
        require(in.ReadVarint32(&length));
        if (std::cmp_greater(length, in.BytesUntilLimit())) {
            require(child == Message::Graph && type == Message::Model);
            throw Error("is truncated: its graph needs {}, but only {} follow", counted(length, "byte"),
                        withSeparators(in.BytesUntilLimit()));
        }
        std::string content;
        if (length < smallestSkipped) {
            require(in.ReadString(&content, static_cast<int>(length)));
        } else if (child == Message::RawData) {
            out.WriteString(skipRawData(in, static_cast<int>(length)));
            continue;
        } else {
            const auto outer = in.PushLimit(static_cast<int>(length));
            content = copyMessage(in, child);
            in.PopLimit(outer);
        }
        WireFormatLite::WriteBytes(field, content, &out);
    }
    in.DecrementRecursionDepth();
    out.Trim();
    return copy;
}

} // namespace

void readOutline(const InputFile& file, onnx::ModelProto& outline)
{
    if (file.size() == 0)
        throw Error("is empty");
    if (file.size() >= INT_MAX)
        throw Error(
            "is larger than the 2 GB that an ONNX file can be; larger models keep their weights as external data");
    FileStream source(file);
    io::CopyingInputStreamAdaptor buffered(&source, 16384);
    io::CodedInputStream in(&buffered);
    std::ignore = in.PushLimit(static_cast<int>(file.size()));
    require(outline.ParseFromString(copyMessage(in, Message::Model)) && outline.has_graph());
}

std::optional<FileRange> skippedData(const onnx::TensorProto& tensor)
{
    for (const auto& entry : tensor.external_data()) {
        if (FileRange range{}; entry.key() == skippedKey && entry.value().size() == sizeof range) {
            std::memcpy(&range, entry.value().data(), sizeof range);
            return range;
        }
    }
    return std::nullopt;
}

} // namespace opscope
