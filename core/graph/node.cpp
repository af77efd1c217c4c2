#include "core/graph/node.h"

#include "core/system/error.h"

namespace opscope {
namespace {

void checkInputs(const Node& node, std::span<const DType> dtypes)
{
    const auto& parameters = node.schema->inputs;
    for (size_t slot = 0; slot < parameters.size(); ++slot) {
        const bool present = slot < node.inputs.size() && node.inputs[slot] != ValueId::None;
        if (!present && !parameters[slot].optional && !parameters[slot].variadic)
            throw Error("input {} is missing", parameters[slot].name);
    }
    for (size_t slot = 0; slot < node.inputs.size(); ++slot) {
        const Schema::Parameter* parameter = Schema::at(parameters, slot);
        if (!parameter)
            throw Error("has {}, but takes at most {}", counted(std::ssize(node.inputs), "input"), parameters.size());
        if (dtypes[slot] == DType::Undefined)
            continue;
        if (!parameter->dtypes[static_cast<size_t>(dtypes[slot])])
            throw Error("input {} cannot be {} in opset {}", parameter->name, nameOf(dtypes[slot]), node.opset);
        for (size_t earlier = 0; earlier < std::min(slot, parameters.size()) && parameter->homogeneous; ++earlier) {
            if (dtypes[earlier] != dtypes[slot] && dtypes[earlier] != DType::Undefined &&
                parameters[earlier].typeName == parameter->typeName)
                throw Error("input {} is {} but input {} is {}; they must agree", earlier, nameOf(dtypes[earlier]),
                            slot, nameOf(dtypes[slot]));
        }
    }
}

bool hasAttributesOf(const Node& node, const Node& other)
{
    return std::ranges::all_of(other.attributes, [&](const Attribute& attribute) {
        const AttributeValue* value = node.findAttribute(attribute.name);
        return value && (std::holds_alternative<GraphId>(*value) || *value == attribute.value);
    });
}

} // namespace

std::string Node::title() const
{
    return formatted("{} '{}'", opType, label);
}

const AttributeValue* Node::findAttribute(std::string_view attributeName) const
{
    if (const auto set = std::ranges::find(attributes, attributeName, &Attribute::name); set != attributes.end())
        return &set->value;
    const Schema::AttributeSpec* spec = schema ? schema->attribute(attributeName) : nullptr;
    return spec && spec->defaultValue ? &*spec->defaultValue : nullptr;
}

bool Node::sets(std::string_view attributeName) const
{
    return std::ranges::contains(attributes, attributeName, &Attribute::name);
}

void Node::setAttribute(const std::string& attributeName, AttributeValue value)
{
    if (const auto set = std::ranges::find(attributes, attributeName, &Attribute::name); set != attributes.end())
        set->value = std::move(value);
    else
        attributes.push_back({attributeName, std::move(value)});
}

void Node::rejectAttribute(std::string_view attributeName) const
{
    throw Error("attribute {} {}", attributeName, findAttribute(attributeName) ? "has the wrong type" : "is missing");
}

void checkAgainstSchema(const Node& node, std::span<const DType> inputDTypes)
{
    if (!node.schema)
        return;
    checkInputs(node, inputDTypes);
    const auto required = std::ranges::count(node.schema->outputs, false, &Schema::Parameter::optional);
    if (std::ssize(node.outputs) < std::max(required, 1L) || !Schema::at(node.schema->outputs, node.outputs.size() - 1))
        throw Error("cannot have {}", counted(std::ssize(node.outputs), "output"));
    for (const Schema::AttributeSpec& spec : node.schema->attributes) {
        const AttributeValue* value = node.findAttribute(spec.name);
        if (value ? value->index() != spec.typeIndex : spec.required)
            throw Error("attribute {} {}", spec.name, value ? "has the wrong type" : "is missing");
    }
}

std::optional<DType> promisedDType(const Node& node, const Data& inputs, size_t output)
{
    const std::string& typeName = Schema::at(node.schema->outputs, output)->typeName;
    for (size_t slot = 0; slot < node.inputs.size(); ++slot) {
        if (inputs[slot].isTensor() && Schema::at(node.schema->inputs, slot)->typeName == typeName)
            return inputs[slot].dtype();
    }
    return std::nullopt;
}

bool isSameOperation(const Node& a, const Node& b)
{
    return a.opType == b.opType && a.domain == b.domain && a.schema == b.schema && hasAttributesOf(a, b) &&
           hasAttributesOf(b, a);
}

} // namespace opscope
