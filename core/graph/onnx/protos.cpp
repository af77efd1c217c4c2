#include "core/graph/onnx/protos.h"

#include "core/system/error.h"
#include "core/tensor/convert.h"

#include <onnx/defs/attr_proto_util.h>

namespace opscope {
namespace {

/// ONNX keeps narrow elements in the low bytes of wider fields.
template <class Field>
Tensor fromField(DType dtype, const Shape& shape, const google::protobuf::RepeatedField<Field>& field)
{
    if (dtype == DType::Undefined)
        throw Error("a tensor has no element type");
    const size_t width = std::min<size_t>(sizeof(Field), elementSize(dtype));
    std::vector<std::byte> bytes(field.size() * width);
    for (int i = 0; i < field.size(); ++i)
        std::memcpy(bytes.data() + i * width, &field[i], width);
    return unpackBytes(dtype, shape, bytes);
}

template <class TensorType>
void readTensorType(const TensorType& type, TensorDesc& desc)
{
    desc.dtype = dtypeFromOnnx(type.elem_type());
    if (!type.has_shape())
        return;
    desc.shape.emplace().reserve(type.shape().dim_size());
    for (const auto& dim : type.shape().dim())
        desc.shape->push_back({dim.has_dim_value() ? std::max<int64_t>(dim.dim_value(), -1) : -1, dim.dim_param()});
}

void addValueInfo(const Value& value, onnx::ValueInfoProto& info)
{
    info.set_name(value.name());
    if (value.declared.dtype != DType::Undefined)
        *info.mutable_type() = toProto(value.declared);
}

onnx::GraphProto toProto(const Model& model, const Graph& graph)
{
    onnx::GraphProto proto;
    proto.set_name(graph.name);
    for (const ValueId input : graph.inputs)
        addValueInfo(model[input], *proto.add_input());
    for (const ValueId output : graph.outputs)
        addValueInfo(model[output], *proto.add_output());
    for (const Value& value : model.values) {
        if (value.graph == graph.id && value.weight)
            *proto.add_initializer() = opscope::toProto(value.weight->read(), value.name());
    }
    for (const NodeId node : graph.nodes)
        *proto.add_node() = opscope::toProto(model, model[node]);
    return proto;
}

Tensor densified(const onnx::SparseTensorProto& proto)
{
    const Tensor values = fromProto(proto.values());
    const std::vector<int64_t> indices = toVector<int64_t>(fromProto(proto.indices()));
    NewTensor dense(values.dtype(), Shape(proto.dims().begin(), proto.dims().end()));
    // Indices are either offsets or rows of coordinates.
    const Shape strides = proto.indices().dims_size() == 2 ? stridesOf(dense.shape()) : Shape{1};
    if (values.dtype() == DType::String || std::ssize(indices) != values.count() * std::ssize(strides))
        throw Error("a sparse tensor needs numeric values with one index each");

    const int64_t size = elementSize(values.dtype());
    std::ranges::fill(dense.writableBytes(), std::byte{});
    for (int64_t i = 0; i < values.count(); ++i) {
        uint64_t offset = 0;
        for (size_t axis = 0; axis < strides.size(); ++axis)
            offset += static_cast<uint64_t>(indices[i * strides.size() + axis]) * strides[axis];
        if (std::cmp_greater_equal(offset, dense.count()))
            throw Error("a sparse tensor has an index outside its shape");
        std::memcpy(&dense.writableBytes()[offset * size], &values.bytes()[i * size], size);
    }
    return dense;
}

} // namespace

Tensor fromProto(const onnx::TensorProto& proto)
{
    const DType dtype = dtypeFromOnnx(proto.data_type());
    const Shape shape(proto.dims().begin(), proto.dims().end());
    if (proto.data_location() == onnx::TensorProto::EXTERNAL)
        throw Error("external data cannot be used here");
    if (proto.has_raw_data())
        return unpackBytes(dtype, shape, std::as_bytes(std::span(proto.raw_data())));
    switch (dtype) {
    case DType::String: return stringTensor(shape, std::vector(proto.string_data().begin(), proto.string_data().end()));
    case DType::Float32:
    case DType::Complex64: return fromField(dtype, shape, proto.float_data());
    case DType::Float64:
    case DType::Complex128: return fromField(dtype, shape, proto.double_data());
    case DType::Int64: return fromField(dtype, shape, proto.int64_data());
    case DType::UInt32:
    case DType::UInt64: return fromField(dtype, shape, proto.uint64_data());
    default: return fromField(dtype, shape, proto.int32_data());
    }
}

LazyTensor fromProto(const onnx::SparseTensorProto& proto)
{
    const Shape shape(proto.dims().begin(), proto.dims().end());
    elementCount(shape);
    return {dtypeFromOnnx(proto.values().data_type()), shape, [proto](const Workers&) { return densified(proto); }};
}

onnx::TensorProto toProto(const Tensor& tensor, const std::string& name)
{
    onnx::TensorProto proto;
    proto.set_name(name);
    proto.set_data_type(static_cast<int>(tensor.dtype()));
    proto.mutable_dims()->Assign(tensor.shape().begin(), tensor.shape().end());
    if (tensor.dtype() == DType::String)
        proto.mutable_string_data()->Assign(tensor.values<std::string>().begin(), tensor.values<std::string>().end());
    else
        proto.set_raw_data(packBytes(tensor));
    return proto;
}

TensorDesc fromProto(const onnx::TypeProto& proto, const std::string& name)
{
    TensorDesc desc{.name = name};
    const onnx::TypeProto* type = &proto;
    while (true) {
        if (type->has_sequence_type()) {
            desc.containers.push_back({DatumKind::Sequence});
            type = &type->sequence_type().elem_type();
        } else if (type->has_optional_type()) {
            desc.containers.push_back({DatumKind::Optional});
            type = &type->optional_type().elem_type();
        } else if (type->has_map_type()) {
            desc.containers.push_back({DatumKind::Map, dtypeFromOnnx(type->map_type().key_type())});
            type = &type->map_type().value_type();
        } else {
            break;
        }
    }
    if (type->has_sparse_tensor_type())
        readTensorType(type->sparse_tensor_type(), desc);
    else
        readTensorType(type->tensor_type(), desc);
    return desc;
}

onnx::TypeProto toProto(const TensorDesc& desc)
{
    onnx::TypeProto proto;
    onnx::TypeProto* type = &proto;
    for (const Container& container : desc.containers) {
        if (container.kind == DatumKind::Sequence) {
            type = type->mutable_sequence_type()->mutable_elem_type();
        } else if (container.kind == DatumKind::Optional) {
            type = type->mutable_optional_type()->mutable_elem_type();
        } else {
            type->mutable_map_type()->set_key_type(static_cast<int>(container.key));
            type = type->mutable_map_type()->mutable_value_type();
        }
    }
    type->mutable_tensor_type()->set_elem_type(static_cast<int>(desc.dtype));
    if (desc.shape) {
        onnx::TensorShapeProto* shape = type->mutable_tensor_type()->mutable_shape();
        for (const Dim& dim : *desc.shape) {
            auto* added = shape->add_dim();
            if (dim.isKnown())
                added->set_dim_value(dim.size);
            else if (!dim.symbol.empty())
                added->set_dim_param(dim.symbol);
        }
    }
    return proto;
}

AttributeValue fromProto(const onnx::AttributeProto& proto)
{
    switch (proto.type()) {
    case onnx::AttributeProto::INT: return proto.i();
    case onnx::AttributeProto::FLOAT: return proto.f();
    case onnx::AttributeProto::STRING: return proto.s();
    case onnx::AttributeProto::INTS: return std::vector(proto.ints().begin(), proto.ints().end());
    case onnx::AttributeProto::FLOATS: return std::vector(proto.floats().begin(), proto.floats().end());
    case onnx::AttributeProto::STRINGS: return std::vector(proto.strings().begin(), proto.strings().end());
    case onnx::AttributeProto::TENSOR: return LazyTensor(fromProto(proto.t()));
    case onnx::AttributeProto::SPARSE_TENSOR: return fromProto(proto.sparse_tensor());
    default: return OpaqueAttribute{proto.SerializeAsString()};
    }
}

onnx::AttributeProto toProto(const Attribute& attribute)
{
    return std::visit(
        [&]<class T>(const T& value) {
            if constexpr (std::is_same_v<T, LazyTensor>) {
                return onnx::MakeAttribute(attribute.name, toProto(value.read()));
            } else if constexpr (std::is_same_v<T, GraphId>) {
                return onnx::MakeAttribute(attribute.name, onnx::GraphProto());
            } else if constexpr (std::is_same_v<T, OpaqueAttribute>) {
                onnx::AttributeProto proto;
                std::ignore = proto.ParseFromString(value.serialized);
                proto.set_name(attribute.name);
                return proto;
            } else {
                return onnx::MakeAttribute(attribute.name, value);
            }
        },
        attribute.value);
}

onnx::NodeProto operationOf(const Model& model, const Node& node)
{
    onnx::NodeProto proto;
    proto.set_op_type(node.opType);
    if (!node.domain.empty())
        proto.set_domain(node.domain);
    for (const Attribute& attribute : node.attributes) {
        onnx::AttributeProto& added = *proto.add_attribute() = toProto(attribute);
        if (const auto* body = std::get_if<GraphId>(&attribute.value))
            *added.mutable_g() = toProto(model, model[*body]);
    }
    return proto;
}

onnx::NodeProto toProto(const Model& model, const Node& node)
{
    onnx::NodeProto proto = operationOf(model, node);
    proto.set_name(node.name);
    for (const ValueId input : node.inputs)
        proto.add_input(input == ValueId::None ? "" : model[input].name());
    for (const ValueId output : node.outputs)
        proto.add_output(output == ValueId::None ? "" : model[output].name());
    return proto;
}

} // namespace opscope
