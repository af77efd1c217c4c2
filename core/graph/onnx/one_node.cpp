#include "core/graph/one_node.h"

#include "core/graph/onnx/protos.h"
#include "core/graph/onnx/read_model.h"
#include "core/system/error.h"

#include <onnx/defs/attr_proto_util.h>
#include <onnx/defs/schema.h>

namespace opscope {
namespace {

/// The oldest that ONNX Runtime takes.
constexpr int oldestOpset = 7;
constexpr int irVersion = 10;
constexpr int64_t longestShape = 8;

void importOpset(onnx::ModelProto& proto, const std::string& domain, int version)
{
    auto& imports = *proto.mutable_opset_import();
    const auto known = std::ranges::find_if(imports, [&](const auto& import) { return import.domain() == domain; });
    auto& import = known == imports.end() ? *imports.Add() : *known;
    import.set_domain(domain);
    import.set_version(std::max<int64_t>(import.version(), version));
}

/// The node under neutral names, with the graph's outputs declared.
onnx::NodeProto anonymous(const Model& model, const Node& node, const Data& inputs, onnx::GraphProto& graph)
{
    onnx::NodeProto proto = operationOf(model, node);
    for (size_t slot = 0; slot < node.inputs.size(); ++slot)
        proto.add_input(inputs[slot].isAbsent() ? "" : formatted("i{}", slot));
    for (size_t slot = 0; slot < node.outputs.size(); ++slot) {
        proto.add_output(node.outputs[slot] == ValueId::None ? "" : formatted("o{}", slot));
        if (node.outputs[slot] != ValueId::None)
            graph.add_output()->set_name(formatted("o{}", slot));
    }
    return proto;
}

void addInput(onnx::GraphProto& graph, const std::string& name, const TensorDesc& desc)
{
    onnx::ValueInfoProto& input = *graph.add_input();
    input.set_name(name);
    *input.mutable_type() = toProto(desc);
}

onnx::NodeProto& addNode(onnx::GraphProto& graph, const std::string& opType, const std::string& output)
{
    onnx::NodeProto& node = *graph.add_node();
    node.set_op_type(opType);
    node.add_output(output);
    return node;
}

/// ONNX Runtime's C interface can make neither an empty sequence nor an empty optional.
void makeEmptyInput(onnx::ModelProto& proto, const std::string& name, const Datum& input)
{
    const bool isSequence = input.kind() == DatumKind::Sequence;
    importOpset(proto, "", isSequence ? 11 : 15);
    *addNode(*proto.mutable_graph(), isSequence ? "SequenceEmpty" : "Optional", name).add_attribute() =
        isSequence ? onnx::MakeAttribute("dtype", static_cast<int64_t>(input.dtype()))
                   : onnx::MakeAttribute("type", toProto(TensorDesc{.dtype = input.dtype()}));
}

} // namespace

bool isFedToOneNodeModel(const Datum& input)
{
    return input.isTensor() || !input.items().empty();
}

std::string oneNodeModel(const Model& model, const Node& node, const Data& inputs)
{
    onnx::ModelProto proto;
    proto.set_ir_version(irVersion);
    onnx::GraphProto& graph = *proto.mutable_graph();
    graph.set_name("node");
    if (node.schema && node.bodies.empty()) {
        importOpset(proto, node.domain,
                    std::max(node.schema->sinceVersion, node.domain.empty() ? std::min(node.opset, oldestOpset) : 1));
    } else {
        for (const auto& [domain, version] : model.opsets)
            importOpset(proto, domain, version);
        importOpset(proto, node.domain, node.opset);
    }

    for (size_t slot = 0; slot < inputs.size(); ++slot) {
        const std::string name = formatted("i{}", slot);
        if (isFedToOneNodeModel(inputs[slot])) {
            TensorDesc desc = describe(inputs[slot]);
            // Sizes are left open so that one session serves many nodes. Only the length of a shape is kept, as the
            // runtime cannot load a Resize without it.
            if (desc.shape &&
                (desc.dtype != DType::Int64 || desc.rank() != 1 || desc.shape->front().size > longestShape))
                desc.shape->assign(desc.shape->size(), {});
            addInput(graph, name, desc);
        } else if (!inputs[slot].isAbsent()) {
            makeEmptyInput(proto, name, inputs[slot]);
        }
        if (slot >= node.inputs.size()) // Bodies read what they capture by its own name.
            addNode(graph, "Identity", model[node.captures[slot - node.inputs.size()]].name()).add_input(name);
    }
    *graph.add_node() = anonymous(model, node, inputs, graph);
    return proto.SerializeAsString();
}

bool hasFunctionBody(const Node& node)
{
    return node.schema && node.captures.empty() &&
           (node.schema->definition->HasFunction() || node.schema->definition->HasContextDependentFunction());
}

ModelPtr expandOperator(const Model& model, const Node& node, const Data& inputs)
{
    const onnx::OpSchema& definition = *node.schema->definition;
    onnx::ModelProto proto;
    onnx::GraphProto& graph = *proto.mutable_graph();
    onnx::NodeProto& call = *graph.add_node() = anonymous(model, node, inputs, graph);
    for (const Schema::AttributeSpec& spec : node.schema->attributes) {
        if (spec.defaultValue && !node.sets(spec.name))
            *call.add_attribute() = toProto(Attribute{spec.name, *spec.defaultValue});
    }
    std::vector<onnx::TypeProto> types(inputs.size());
    for (size_t slot = 0; slot < inputs.size(); ++slot) {
        if (!inputs[slot].isAbsent()) {
            types[slot] = toProto(describe(inputs[slot]));
            addInput(graph, call.input(static_cast<int>(slot)), describe(inputs[slot]));
        }
    }

    onnx::FunctionProto& function = *proto.add_functions();
    if (definition.HasFunction())
        function = *definition.GetFunction(definition.function_opset_versions().back());
    else if (!definition.BuildContextDependentFunction(onnx::FunctionBodyBuildContextImpl(call, types), function,
                                                       definition.context_dependent_function_opset_versions().back()))
        return nullptr;
    // A body leaves the outputs that nobody wants undefined.
    for (int slot = function.output_size(); slot-- > 0;) {
        if (slot < call.output_size() && !call.output(slot).empty())
            continue;
        function.mutable_output()->DeleteSubrange(slot, 1);
        if (slot < call.output_size())
            call.mutable_output()->DeleteSubrange(slot, 1);
    }
    for (const auto& [domain, version] : model.opsets)
        importOpset(proto, domain, version);
    // Under its own name, the call would be taken for the operator again.
    call.set_domain("expanded");
    function.set_domain(call.domain());
    function.set_name(call.op_type());
    importOpset(proto, call.domain(), 1);
    return readModel(proto);
}

Data spreadOverSlots(const Node& node, Data outputs)
{
    for (int64_t slot = 0; slot < std::ssize(node.outputs); ++slot) {
        if (node.outputs[slot] == ValueId::None)
            outputs.emplace(outputs.begin() + slot);
    }
    return outputs;
}

} // namespace opscope
