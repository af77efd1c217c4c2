#include "core/job/edit_json.h"

#include "core/tensor/convert.h"

#include <absl/strings/escaping.h>

namespace opscope {
namespace {

Json toJson(const Tensor& tensor)
{
    if (tensor.dtype() == DType::String)
        return {{"dtype", tensor.dtype()}, {"shape", tensor.shape()}, {"strings", tensor.values<std::string>()}};
    return {{"dtype", tensor.dtype()}, {"shape", tensor.shape()}, {"base64", absl::Base64Escape(packBytes(tensor))}};
}

std::string decoded(const Json& base64)
{
    std::string bytes;
    if (!absl::Base64Unescape(base64.get<std::string>(), &bytes))
        throw Error("holds data that is not valid base64");
    return bytes;
}

Tensor tensorFrom(const Json& json)
{
    if (json.contains("strings"))
        return stringTensor(json.at("shape"), json.at("strings").get<std::vector<std::string>>());
    const std::string bytes = decoded(json.at("base64"));
    return unpackBytes(dtypeFromOnnx(json.at("dtype")), json.at("shape"), std::as_bytes(std::span(bytes)));
}

/// An object whose one key is the type. A body is not saved: it stays the node's own.
Json toJson(const AttributeValue& value)
{
    constexpr std::array kinds{"int", "float", "string", "ints", "floats", "strings", "tensor", "graph", "opaque"};
    const auto content = []<class T>(const T& item) -> Json {
        if constexpr (std::is_same_v<T, LazyTensor>)
            return toJson(item.read());
        else if constexpr (std::is_same_v<T, OpaqueAttribute>)
            return absl::Base64Escape(item.serialized);
        else if constexpr (std::is_same_v<T, GraphId>)
            return nullptr;
        else
            return item;
    };
    return {{kinds[value.index()], std::visit(content, value)}};
}

AttributeValue attributeFrom(const Json& json, const Node& original, const std::string& name)
{
    const std::string kind = json.is_object() && !json.empty() ? json.begin().key() : "";
    const auto as = [&]<class T>(const T&) { return AttributeValue(json.at(kind).get<T>()); };
    if (kind == "int" || kind == "ints")
        return kind == "int" ? as(int64_t{}) : as(Shape());
    if (kind == "float" || kind == "floats")
        return kind == "float" ? as(float{}) : as(std::vector<float>());
    if (kind == "string" || kind == "strings")
        return kind == "string" ? as(std::string()) : as(std::vector<std::string>());
    if (kind == "tensor")
        return LazyTensor(tensorFrom(json.at(kind)));
    if (kind == "graph")
        return original.attribute<GraphId>(name);
    return OpaqueAttribute{decoded(json.at("opaque"))};
}

} // namespace

Json toJson(const Edit& edit)
{
    Json steps = Json::array();
    for (const Edit::Step& step : edit.steps) {
        Json json{{"op_type", step.node.opType},
                  {"outputs", step.node.outputs.size()},
                  {"attributes", Json::object()},
                  {"operands", Json::array()}};
        for (const Attribute& attribute : step.node.attributes)
            json["attributes"][attribute.name] = toJson(attribute.value);
        for (const Edit::Operand& operand : step.operands) {
            if (const auto* input = std::get_if<Edit::Input>(&operand))
                json["operands"].push_back({{"input", input->slot}});
            else if (const auto* result = std::get_if<Edit::Result>(&operand))
                json["operands"].push_back({{"step", result->step}});
            else
                json["operands"].push_back(std::holds_alternative<Tensor>(operand) ? toJson(std::get<Tensor>(operand))
                                                                                   : Json());
        }
        steps.push_back(std::move(json));
    }
    return {{"core", edit.coreStep}, {"steps", steps}};
}

Edit editFrom(const Json& json, const Node& node)
{
    Edit edit(node);
    edit.steps.clear();
    edit.coreStep = json.at("core");
    for (const Json& step : json.at("steps")) {
        Edit one(node);
        if (step.at("op_type") != node.opType || edit.steps.size() != edit.coreStep)
            one.become(step.at("op_type"), {});
        one.core().operands.clear();
        one.core().node.inputs.clear();
        one.core().node.attributes.clear();
        if (edit.steps.size() == edit.coreStep)
            one.core().node.outputs.assign_range(
                node.outputs | std::views::take(std::max<size_t>(step.at("outputs").get<size_t>(), 1)));
        for (const auto& [name, value] : step.at("attributes").items())
            one.set(name, attributeFrom(value, node, name));
        for (const Json& operand : step.at("operands")) {
            if (operand.contains("input")
                    ? operand["input"].get<size_t>() >= node.inputs.size()
                    : operand.contains("step") && operand["step"].get<size_t>() >= edit.steps.size())
                throw Error("the edit of {} reads something that it does not have", node.title());
            one.feed(one.core().operands.size(), operand.is_null()           ? Edit::Operand()
                                                 : operand.contains("input") ? Edit::Input{operand["input"]}
                                                 : operand.contains("step")
                                                     ? Edit::Operand(Edit::Result{operand["step"]})
                                                     : tensorFrom(operand));
        }
        edit.steps.push_back(one.core());
    }
    if (edit.coreStep >= edit.steps.size())
        throw Error("the edit of {} has no steps", node.title());
    return edit;
}

} // namespace opscope
