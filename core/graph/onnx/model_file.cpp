#include "core/graph/model_file.h"

#include "core/graph/onnx/node_order.h"
#include "core/graph/onnx/protos.h"
#include "core/graph/onnx/read_model.h"
#include "core/graph/onnx/weight_files.h"
#include "core/system/error.h"

#include <onnx/defs/parser.h>

namespace opscope {
namespace {

constexpr size_t mostNodes = 2'000'000;
constexpr int deepestNesting = 64;

using Opsets = std::map<std::string, int>;
using ValueInfos = google::protobuf::RepeatedPtrField<onnx::ValueInfoProto>;

std::string domainOf(const std::string& written)
{
    return written == "ai.onnx" ? "" : written;
}

Opsets readOpsets(const google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>& imports, Opsets opsets = {})
{
    for (const auto& import : imports)
        opsets[domainOf(import.domain())] = static_cast<int>(import.version());
    return opsets;
}

std::string functionKey(const std::string& domain, const std::string& name, const std::string& overload)
{
    return domainOf(domain) + ':' + name + ':' + overload;
}

/// What names mean in the graph being read. They point into the message.
struct Scope {
    GraphId graph;
    const Scope* outer; ///< Null for the main graph, and for a function, which sees nothing around it.
    int depth;
    const Opsets& opsets;
    const std::map<std::string_view, const onnx::AttributeProto*>& arguments; ///< Of the enclosing function.
    std::unordered_map<std::string_view, ValueId> values;

    std::optional<ValueId> find(std::string_view name) const
    {
        if (const auto value = values.find(name); value != values.end())
            return value->second;
        return outer ? outer->find(name) : std::nullopt;
    }

    /// The attribute itself or the function argument that it refers to; null if the caller gave none.
    const onnx::AttributeProto* resolve(const onnx::AttributeProto& attribute) const
    {
        if (attribute.ref_attr_name().empty())
            return &attribute;
        const auto argument = arguments.find(attribute.ref_attr_name());
        return argument == arguments.end() ? nullptr : argument->second;
    }
};

class ModelReader {
public:
    ModelReader(const onnx::ModelProto& proto, std::shared_ptr<const InputFile> file) : m_weights(std::move(file))
    {
        m_model.irVersion = proto.ir_version();
        m_model.producer =
            proto.producer_name() + (proto.producer_version().empty() ? "" : " " + proto.producer_version());
        m_model.opsets = readOpsets(proto.opset_import());
        for (const auto& entry : proto.metadata_props())
            m_model.metadata[entry.key()] = entry.value();
        for (const onnx::FunctionProto& function : proto.functions())
            m_functions[functionKey(function.domain(), function.name(), function.overload())] = &function;
        if (m_model.opsets.empty())
            throw Error("names no operator set: it is truncated, or older than ONNX 1.0");

        if (expandedSize(proto.graph().node(), 0) > mostNodes)
            throw Error("has more than {} nodes, with its functions expanded", withSeparators(mostNodes));

        m_model.nodes.reserve(proto.graph().node_size());
        m_model.values.reserve(proto.graph().node_size() + proto.graph().initializer_size() +
                               proto.graph().input_size());
        const std::map<std::string_view, const onnx::AttributeProto*> noArguments;
        Scope scope{addGraph(proto.graph().name(), NodeId::None, 0), nullptr, 0, m_model.opsets, noArguments};
        readGraph(proto.graph(), scope);
        linkValues(m_model);
        labelNodes();
    }

    ModelPtr take(const std::filesystem::path& path, std::function<std::string()> readSource)
    {
        m_model.readSource = std::move(readSource);
        m_model.path = path;
        m_model.externalFiles = m_weights.externalFiles();
        return std::make_shared<const Model>(std::move(m_model));
    }

private:
    /// Counted before anything is expanded, as forty functions that each call the next twice make a trillion nodes.
    double expandedSize(const NodeProtos& nodes, int depth)
    {
        double size = nodes.size();
        for (int index = 0; index < nodes.size() && depth <= deepestNesting; ++index) {
            const onnx::NodeProto& node = nodes[index];
            for (const onnx::AttributeProto& attribute : node.attribute())
                size += attribute.has_g() ? expandedSize(attribute.g().node(), depth + 1) : 0;
            const auto function = m_functions.empty()
                                      ? m_functions.end()
                                      : m_functions.find(functionKey(node.domain(), node.op_type(), node.overload()));
            if (function == m_functions.end())
                continue;
            if (m_functionSizes.emplace(function->second, 0).second) // Recursion is reported as it is read.
                m_functionSizes[function->second] = expandedSize(function->second->node(), depth + 1);
            size += m_functionSizes[function->second];
        }
        return size;
    }

    GraphId addGraph(const std::string& name, NodeId owner, int depth)
    {
        if (depth > deepestNesting)
            throw Error("'{}' is recursive, or nested more than {} deep", name, deepestNesting);
        return m_model.graphs.add({.id = m_model.graphs.nextId(), .name = name, .owner = owner});
    }

    ValueId define(const std::string& name, Scope& scope)
    {
        const ValueId id =
            m_model.values.add({.id = m_model.values.nextId(), .graph = scope.graph, .declared = {name}});
        if (!scope.values.emplace(name, id).second)
            throw Error("tensor '{}' is defined twice", name);
        return id;
    }

    ValueId use(const std::string& name, Scope& scope, const std::string& user, NodeId node)
    {
        if (const auto value = scope.find(name))
            return *value;
        addDefect(formatted("{} '{}' is not defined by any node, input or weight", user, name), node);
        return define(name, scope);
    }

    void addDefect(std::string message, NodeId node = NodeId::None)
    {
        m_model.defects.push_back({Severity::Error, "cannot run", std::move(message), node});
    }

    /// A tensor whose data cannot be had keeps its shape, so that the model can still be drawn.
    LazyTensor locate(const onnx::TensorProto& proto, const std::string& name)
    {
        const Shape shape(proto.dims().begin(), proto.dims().end());
        const DType dtype = within(formatted("weight '{}'", name), [&] {
            elementCount(shape);
            return dtypeFromOnnx(proto.data_type());
        });
        try {
            return m_weights.locate(proto);
        } catch (const Error& failure) {
            const std::string message = formatted("weight '{}': {}", name, failure.what());
            addDefect(message);
            return {dtype, shape, [message](const Workers&) -> Tensor { throw Error("{}", message); }};
        }
    }

    void defineWeight(const std::string& name, const LazyTensor& weight, Scope& scope)
    {
        Value& value = m_model.values[define(name, scope)];
        value.weight = weight;
        value.declared.dtype = weight.dtype();
        value.declared.shape = toDims(weight.shape());
    }

    void declare(const ValueInfos& infos, const Scope& scope)
    {
        for (const onnx::ValueInfoProto& info : infos) {
            const auto value = scope.values.find(info.name());
            if (value != scope.values.end() && value->second != ValueId::None && !m_model[value->second].weight &&
                info.has_type())
                m_model.values[value->second].declared = fromProto(info.type(), info.name());
        }
    }

    void readGraph(const onnx::GraphProto& proto, Scope& scope)
    {
        scope.values.reserve(proto.node_size() + proto.initializer_size());
        for (const onnx::TensorProto& initializer : proto.initializer())
            defineWeight(initializer.name(), locate(initializer, initializer.name()), scope);
        for (const onnx::SparseTensorProto& sparse : proto.sparse_initializer())
            defineWeight(sparse.values().name(), fromProto(sparse), scope);
        for (const onnx::ValueInfoProto& input : proto.input()) {
            if (!scope.values.contains(input.name())) // Before IR 4, weights were listed as inputs too.
                m_model.graphs[scope.graph].inputs.push_back(define(input.name(), scope));
        }
        readNodes(proto.node(), scope);
        for (const onnx::ValueInfoProto& output : proto.output())
            addOutput(output.name(), scope);
        declare(proto.value_info(), scope);
        declare(proto.output(), scope);
        declare(proto.input(), scope);
    }

    void addOutput(const std::string& name, Scope& scope)
    {
        const ValueId output = use(name, scope, "the graph's output", NodeId::None);
        if (output == ValueId::None)
            throw Error("output '{}' is an input that was omitted", name);
        m_model.graphs[scope.graph].outputs.push_back(output);
    }

    void readNodes(const NodeProtos& nodes, Scope& scope)
    {
        for (const int position : executionOrder(nodes)) {
            const onnx::NodeProto& node = nodes[position];
            if (m_model.nodes.size() + m_model.constantNodeCount >= mostNodes) // A body may come as an argument.
                throw Error("has more than {} nodes, with its bodies expanded", withSeparators(mostNodes));
            if (node.op_type() == "Constant" && domainOf(node.domain()).empty())
                readConstant(node, scope);
            else
                readNode(node, position, scope);
        }
    }

    void readConstant(const onnx::NodeProto& proto, Scope& scope)
    {
        const onnx::AttributeProto* value = proto.attribute_size() == 1 ? scope.resolve(proto.attribute(0)) : nullptr;
        if (!value || proto.output_size() != 1)
            throw Error("Constant '{}' needs one value and one output", proto.name());
        ++m_model.constantNodeCount;
        defineWeight(proto.output(0), asTensor(readAttribute(*value, proto.output(0))), scope);
    }

    AttributeValue readAttribute(const onnx::AttributeProto& proto, const std::string& name)
    {
        return proto.has_t() ? locate(proto.t(), name) : fromProto(proto);
    }

    void readNode(const onnx::NodeProto& proto, int position, Scope& scope)
    {
        Node node{.graph = scope.graph,
                  .filePosition = position,
                  .name = proto.name(),
                  .opType = proto.op_type(),
                  .domain = domainOf(proto.domain())};
        node.id = m_model.nodes.add({}); // Its bodies' nodes come after it.
        m_model.graphs[scope.graph].nodes.push_back(node.id);
        if (const auto opset = scope.opsets.find(node.domain); opset != scope.opsets.end())
            node.opset = opset->second;
        node.schema = findSchema(node.domain, node.opType, node.opset);
        for (const auto& entry : proto.metadata_props()) {
            if (entry.key() == "pkg.torch.onnx.name_scopes")
                node.exporterScopes = entry.value();
        }

        for (const std::string& name : proto.input()) {
            const auto known = name.empty() ? ValueId::None : scope.find(name);
            node.inputs.push_back(
                known ? *known : use(name, scope, formatted("{} '{}': input", node.opType, node.name), node.id));
        }
        for (const onnx::AttributeProto& written : proto.attribute()) {
            if (const onnx::AttributeProto* attribute = scope.resolve(written))
                node.attributes.push_back({written.name(), attribute->has_g()
                                                               ? readBody(*attribute, written.name(), node, scope)
                                                               : readAttribute(*attribute, written.name())});
        }
        if (!m_functions.empty() && !node.schema) {
            const auto function = m_functions.find(functionKey(proto.domain(), proto.op_type(), proto.overload()));
            if (function != m_functions.end())
                expandCall(*function->second, proto, node, scope);
        }
        for (const std::string& name : proto.output()) {
            const ValueId output = name.empty() ? ValueId::None : define(name, scope);
            if (output != ValueId::None) {
                m_model.values[output].producer = node.id;
                m_model.values[output].slot = static_cast<int>(node.outputs.size());
            }
            node.outputs.push_back(output);
        }
        const NodeId id = node.id;
        m_model.nodes[id] = std::move(node);
    }

    GraphId readBody(const onnx::AttributeProto& attribute, const std::string& name, Node& owner, const Scope& outer)
    {
        Scope scope{addGraph(name, owner.id, outer.depth + 1), &outer, outer.depth + 1, outer.opsets, outer.arguments};
        readGraph(attribute.g(), scope);
        owner.bodies.push_back(scope.graph);
        return scope.graph;
    }

    void expandCall(const onnx::FunctionProto& function, const onnx::NodeProto& call, Node& node, const Scope& caller)
    {
        if (call.input_size() > function.input_size() || call.output_size() > function.output_size())
            throw Error("{} '{}' has more inputs or outputs than its function", node.opType, node.name);
        std::map<std::string_view, const onnx::AttributeProto*> arguments;
        for (const onnx::AttributeProto& fallback : function.attribute_proto())
            arguments[fallback.name()] = &fallback;
        for (const onnx::AttributeProto& written : call.attribute()) {
            if (const onnx::AttributeProto* argument = caller.resolve(written))
                arguments[written.name()] = argument;
        }

        const Opsets opsets = readOpsets(function.opset_import(), caller.opsets);
        Scope scope{addGraph(function.name(), node.id, caller.depth + 1), nullptr, caller.depth + 1, opsets, arguments};
        for (int slot = 0; slot < function.input_size(); ++slot) {
            m_model.graphs[scope.graph].inputs.push_back(define(function.input(slot), scope));
            if (slot >= std::ssize(node.inputs) || node.inputs[slot] == ValueId::None)
                scope.values[function.input(slot)] = ValueId::None;
        }
        readNodes(function.node(), scope);
        for (const std::string& output : function.output())
            addOutput(output, scope);
        declare(function.value_info(), scope);
        node.bodies.insert(node.bodies.begin(), scope.graph);
        node.callsFunction = true;
    }

    void labelNodes()
    {
        std::unordered_map<std::string_view, int> uses(m_model.nodes.size());
        for (const Node& node : m_model.nodes)
            ++uses[node.name];
        for (Node& node : m_model.nodes) {
            node.label = node.name.empty() ? node.opType : node.name;
            if (!node.name.empty() && uses[node.name] == 1)
                continue;
            do
                node.label += formatted("#{}", static_cast<int>(node.id));
            while (uses.contains(node.label));
        }
    }

    Model m_model;
    WeightFiles m_weights;
    std::unordered_map<std::string, const onnx::FunctionProto*> m_functions;
    std::map<const onnx::FunctionProto*, double> m_functionSizes;
};

} // namespace

ModelPtr loadModel(const std::filesystem::path& path)
{
    return within(path.string(), [&] {
        auto file = std::make_shared<const InputFile>(path);
        google::protobuf::Arena arena;
        auto* proto = google::protobuf::Arena::Create<onnx::ModelProto>(&arena);
        readOutline(*file, *proto);
        return ModelReader(*proto, file).take(path, [file] { return file->readText(0, file->size()); });
    });
}

ModelPtr parseModel(const std::string& text)
{
    onnx::ModelProto proto;
    if (const auto status = onnx::OnnxParser::Parse(proto, text.c_str()); !status.IsOK())
        throw Error("{}", status.ErrorMessage());
    return readModel(proto);
}

ModelPtr decodeModel(const std::string& bytes)
{
    onnx::ModelProto proto;
    if (!proto.ParseFromString(bytes))
        throw Error("is not an ONNX model, or is damaged");
    return readModel(proto);
}

ModelPtr readModel(const onnx::ModelProto& proto)
{
    return ModelReader(proto, nullptr).take(proto.graph().name() + ".onnx", [source = proto.SerializeAsString()] {
        return source;
    });
}

} // namespace opscope
