#include "core/graph/schema.h"

#include "core/graph/onnx/protos.h"

#include <absl/strings/ascii.h>
#include <onnx/defs/schema.h>

#include <mutex>

namespace opscope {
namespace {

std::vector<Schema::Parameter> readParameters(const std::vector<onnx::OpSchema::FormalParameter>& formals)
{
    std::vector<Schema::Parameter> parameters;
    for (const auto& formal : formals) {
        Schema::Parameter& parameter =
            parameters.emplace_back(formal.GetName(), formal.GetDescription(), formal.GetTypeStr());
        for (const onnx::DataType type : formal.GetTypes()) { // Such as "tensor(float)".
            onnx::TensorProto::DataType dtype{};
            if (type->starts_with("tensor(") &&
                onnx::TensorProto::DataType_Parse(absl::AsciiStrToUpper(type->substr(7, type->size() - 8)), &dtype))
                parameter.dtypes.set(dtype);
        }
        parameter.optional = formal.GetOption() == onnx::OpSchema::Optional;
        parameter.variadic = formal.GetOption() == onnx::OpSchema::Variadic;
        parameter.homogeneous = formal.GetIsHomogeneous();
    }
    return parameters;
}

size_t typeIndexOf(onnx::AttributeProto::AttributeType type)
{
    if (type == onnx::AttributeProto::GRAPH)
        return AttributeValue(GraphId::None).index();
    if (type == onnx::AttributeProto::TENSOR || type == onnx::AttributeProto::SPARSE_TENSOR)
        return AttributeValue(LazyTensor(Tensor())).index();
    onnx::AttributeProto example;
    example.set_type(type);
    return fromProto(example).index();
}

Schema readSchema(const onnx::OpSchema& definition)
{
    Schema schema{.sinceVersion = definition.SinceVersion(),
                  .doc = definition.doc() ? definition.doc() : "",
                  .inputs = readParameters(definition.inputs()),
                  .outputs = readParameters(definition.outputs()),
                  .definition = &definition};
    for (const auto& [name, attribute] : definition.attributes()) {
        auto& spec = schema.attributes.emplace_back(name, attribute.description, typeIndexOf(attribute.type),
                                                    attribute.required);
        if (attribute.default_value.type() != onnx::AttributeProto::UNDEFINED)
            spec.defaultValue = fromProto(attribute.default_value);
    }
    std::ranges::sort(schema.attributes, {}, &Schema::AttributeSpec::name);
    return schema;
}

} // namespace

const Schema::AttributeSpec* Schema::attribute(std::string_view name) const
{
    const auto spec = std::ranges::find(attributes, name, &AttributeSpec::name);
    return spec == attributes.end() ? nullptr : &*spec;
}

const Schema::Parameter* Schema::at(const std::vector<Parameter>& parameters, size_t slot)
{
    if (slot < parameters.size())
        return &parameters[slot];
    return !parameters.empty() && parameters.back().variadic ? &parameters.back() : nullptr;
}

const Schema* findSchema(const std::string& domain, const std::string& opType, int opset)
{
    // This mirrors ONNX's registry, which is itself one per process.
    static std::mutex mutex;
    static std::unordered_map<const onnx::OpSchema*, Schema> schemas;

    const std::scoped_lock lock(mutex);
    const onnx::OpSchema* definition = onnx::OpSchemaRegistry::Schema(opType, opset, domain);
    if (!definition)
        return nullptr;
    auto known = schemas.find(definition);
    if (known == schemas.end())
        known = schemas.emplace(definition, readSchema(*definition)).first;
    return &known->second;
}

std::map<std::string, std::string> definedOperators()
{
    std::map<std::string, std::string> domains;
    for (const onnx::OpSchema& definition : onnx::OpSchemaRegistry::get_all_schemas())
        domains[definition.Name()] = definition.domain();
    return domains;
}

int latestOpset(const std::string& domain)
{
    const auto& ranges = onnx::OpSchemaRegistry::DomainToVersionRange::Instance().Map();
    const auto range = ranges.find(domain);
    return range == ranges.end() ? 0 : range->second.second;
}

} // namespace opscope
