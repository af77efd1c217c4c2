#include "core/graph/onnx/shape_inference.h"

#include "core/graph/onnx/protos.h"
#include "core/system/error.h"
#include "core/tensor/convert.h"

#include <onnx/defs/schema.h>
#include <onnx/shape_inference/implementation.h>

#include <list>

namespace opscope {
namespace {

/// Shapes, pads and scales are far smaller; per-channel quantization parameters about this size.
constexpr int64_t largestConstant = 1024;

bool isSmall(const TensorDesc& desc)
{
    if (!desc.isTensor() || !desc.shape)
        return false;
    double count = 1;
    for (const Dim& dim : *desc.shape)
        count *= dim.isKnown() ? static_cast<double>(dim.size) : largestConstant + 1;
    return count <= largestConstant;
}

/// Adds what `other` knows to `desc`. Returns false, leaving it alone, if the two contradict each other.
bool refine(TensorDesc& desc, const TensorDesc& other)
{
    if (other.dtype == DType::Undefined)
        return true;
    if (desc.dtype == DType::Undefined) {
        desc.dtype = other.dtype;
        desc.containers = other.containers;
    }
    if (desc.dtype != other.dtype)
        return false;
    if (!desc.shape || !other.shape) {
        desc.shape = desc.shape ? desc.shape : other.shape;
        return true;
    }
    const auto agree = [](const Dim& a, const Dim& b) { return !a.isKnown() || !b.isKnown() || a.size == b.size; };
    if (!std::ranges::equal(*desc.shape, *other.shape, agree))
        return false;
    for (auto&& [dim, otherDim] : std::views::zip(*desc.shape, *other.shape)) {
        if (!dim.isKnown() && (otherDim.isKnown() || dim.symbol.empty()))
            dim = otherDim;
    }
    return true;
}

/// The first line, without ONNX's "[ShapeInferenceError]".
std::string plainMessage(std::string_view message)
{
    if (message.starts_with('[') && message.contains("] "))
        message.remove_prefix(message.find("] ") + 2);
    return std::string(message.substr(0, message.find('\n')));
}

/// ONNX's rules trust these, and would divide by zero or make a shape of any length.
void requireSane(const Node& node, const Analysis& analysis)
{
    constexpr int64_t largestBlock = 1 << 20;
    if (node.attributeOr<int64_t>("blocksize", 1) > largestBlock)
        throw Error("blocksize is larger than {}", largestBlock);
    const bool takesShape = node.is("ConstantOfShape") || node.is("Expand") || node.is("Reshape") || node.is("Col2Im");
    if (!takesShape || node.inputs.back() == ValueId::None)
        return;
    if (const auto shape = analysis[node.inputs.back()].staticShape();
        shape && std::cmp_greater(elementCount(*shape), mostAxes))
        throw Error("it is given more than {} axes", mostAxes);
}

class ShapeInference {
public:
    ShapeInference(const Model& model, const ConstantFolder& fold, const Assumptions& assumptions)
        : m_model(model), m_fold(fold), m_assumptions(assumptions)
    {
        m_result.constants = IdVector<ValueId, Datum>(model.values.size());
        m_result.descs.reserve(model.values.size());
        for (const Value& value : model.values) {
            m_result.descs.add(declared(value));
            if (value.weight && isSmall(value.declared))
                readWeight(value);
        }
        for (const ValueId input : model.main().inputs) {
            if (const auto shape = assumptions.inputShapes.find(model[input].name());
                shape != assumptions.inputShapes.end())
                m_result.descs[input].shape = toDims(shape->second);
        }
        inferGraph(model.main());
    }

    Analysis take() { return std::move(m_result); }

private:
    class NodeContext;
    class DataContext;
    class BodyInferencer;

    void readWeight(const Value& value)
    {
        try {
            m_result.constants[value.id] = value.weight->read();
        } catch (const Error&) {
            return; // Already among the model's defects.
        }
    }

    TensorDesc declared(const Value& value) const
    {
        TensorDesc desc = value.declared;
        for (size_t axis = 0; desc.shape && axis < desc.shape->size(); ++axis) {
            Dim& dim = (*desc.shape)[axis];
            if (const auto bound = m_assumptions.dimensions.find(dim.symbol); bound != m_assumptions.dimensions.end())
                dim = {bound->second};
        }
        return desc;
    }

    void inferGraph(const Graph& graph)
    {
        for (const NodeId id : graph.nodes) {
            const Node& node = m_model[id];
            try {
                if (node.callsFunction)
                    inferCall(node);
                else if (node.schema)
                    inferNode(node);
            } catch (const std::exception& failure) {
                // With an input of unknown type, ONNX's complaint is about that, not about the model.
                const auto isTyped = [&](ValueId input) {
                    return input == ValueId::None || m_result[input].dtype != DType::Undefined;
                };
                if (std::ranges::all_of(node.inputs, isTyped))
                    addConflict(node, plainMessage(failure.what()));
            }
        }
    }

    void addConflict(const Node& node, const std::string& message)
    {
        if (m_untakenBranches == 0)
            m_result.conflicts.push_back(
                {Severity::Error, "shape or type conflict", node.title() + ": " + message, node.id});
    }

    void alias(ValueId to, ValueId from)
    {
        if (to == ValueId::None || from == ValueId::None)
            return;
        refine(m_result.descs[to], m_result[from]);
        m_result.constants[to] = m_result.constants[from];
    }

    void inferCall(const Node& node)
    {
        const Graph& body = m_model[node.bodies[0]];
        for (const auto [parameter, argument] : std::views::zip(body.inputs, node.inputs))
            alias(parameter, argument);
        inferGraph(body);
        for (const auto [output, result] : std::views::zip(node.outputs, body.outputs))
            alias(output, result);
    }

    /// An If whose condition is constant has the shapes of one branch, and the other may well be ill-formed.
    bool inferDecidedIf(const Node& node)
    {
        const Datum& condition = m_result.constants[node.inputs[0]];
        if (condition.isAbsent())
            return false;
        const auto taken = node.attribute<GraphId>(toScalar<bool>(condition.tensor()) ? "then_branch" : "else_branch");
        for (const GraphId body : node.bodies) {
            m_untakenBranches += body != taken ? 1 : 0;
            inferGraph(m_model[body]);
            m_untakenBranches -= body != taken ? 1 : 0;
        }
        for (const auto [output, result] : std::views::zip(node.outputs, m_model[taken].outputs))
            alias(output, result);
        return true;
    }

    void setOutput(const Node& node, ValueId output, TensorDesc inferred)
    {
        TensorDesc& desc = m_result.descs[output];
        inferred.name = desc.name;
        if (inferred.shape && inferred.shape->size() > mostAxes)
            throw Error("output '{}' has more than {} axes", desc.name, mostAxes);
        if (!refine(inferred, desc))
            addConflict(node, formatted("output '{}' is declared {}, but comes out as {}", desc.name, toString(desc),
                                        toString(inferred)));
        desc = std::move(inferred);
    }

    void foldConstants(const Node& node)
    {
        const auto isFoldable = [&](ValueId output) { return output != ValueId::None && isSmall(m_result[output]); };
        if (!m_fold || !std::ranges::all_of(node.outputs, isFoldable))
            return;
        Data inputs;
        for (const ValueId input : node.inputs) {
            inputs.push_back(input == ValueId::None ? Datum() : m_result.constants[input]);
            if (input != ValueId::None && inputs.back().isAbsent())
                return;
        }
        if (const auto outputs = m_fold(node, inputs)) {
            for (const auto& [output, datum] : std::views::zip(node.outputs, *outputs))
                m_result.constants[output] = datum;
        }
    }

    void inferNode(const Node& node);
    void propagateSymbols(const Node& node, const NodeContext& context);

    const Model& m_model;
    const ConstantFolder& m_fold;
    const Assumptions& m_assumptions;
    Analysis m_result;
    std::unordered_map<ValueId, onnx::TensorShapeProto> m_symbolic; ///< Integer vectors known only in part.
    int m_untakenBranches = 0;
};

class ShapeInference::BodyInferencer final : public onnx::GraphInferencer {
public:
    BodyInferencer(ShapeInference& inference, const Graph& body) : m_inference(inference), m_body(body) {}

    std::vector<const onnx::TypeProto*> doInferencing(const std::vector<const onnx::TypeProto*>& inputTypes,
                                                      const std::vector<const onnx::TensorProto*>&) override
    {
        Analysis& result = m_inference.m_result;
        for (const auto [input, type] : std::views::zip(m_body.inputs, inputTypes)) {
            if (type)
                refine(result.descs[input], fromProto(*type));
        }
        m_inference.inferGraph(m_body);
        std::vector<const onnx::TypeProto*> outputTypes;
        for (const ValueId output : m_body.outputs) {
            if (result[output].dtype == DType::Undefined)
                return {}; // ONNX's sign that nothing was learnt.
            outputTypes.push_back(&m_outputTypes.emplace_back(toProto(result[output])));
        }
        return outputTypes;
    }

private:
    ShapeInference& m_inference;
    const Graph& m_body;
    std::list<onnx::TypeProto> m_outputTypes;
};

/// One node as ONNX's inference functions want to see it.
class ShapeInference::NodeContext final : public onnx::InferenceContext {
public:
    NodeContext(ShapeInference& inference, const Node& node)
        : outputTypes(node.outputs.size()), m_inference(inference), m_node(node)
    {
        for (const Attribute& attribute : node.attributes)
            attributes.push_back(toProto(attribute));
        for (const ValueId input : node.inputs)
            inputTypes.push_back(input == ValueId::None ? onnx::TypeProto() : toProto(inference.m_result[input]));
    }

    const onnx::AttributeProto* getAttribute(const std::string& name) const override
    {
        const auto found = std::ranges::find(attributes, name, &onnx::AttributeProto::name);
        return found == attributes.end() ? nullptr : &*found;
    }
    size_t getNumInputs() const override { return inputTypes.size(); }
    size_t getNumOutputs() const override { return outputTypes.size(); }
    const onnx::TypeProto* getInputType(size_t slot) const override
    {
        return m_node.inputs.at(slot) == ValueId::None ? nullptr : &inputTypes[slot];
    }
    onnx::TypeProto* getOutputType(size_t slot) override { return &outputTypes.at(slot); }
    const onnx::SparseTensorProto* getInputSparseData(size_t) const override { return nullptr; }

    const onnx::TensorProto* getInputData(size_t slot) const override
    {
        const Datum constant = constantAt(slot);
        return constant.isTensor() ? &m_tensors.emplace_back(toProto(constant.tensor())) : nullptr;
    }

    const onnx::TensorShapeProto* getSymbolicInput(size_t slot) const override
    {
        const auto symbolic = m_inference.m_symbolic.find(m_node.inputs.at(slot));
        if (symbolic != m_inference.m_symbolic.end())
            return &symbolic->second;
        const Datum constant = constantAt(slot);
        if (!constant.isTensor() || constant.tensor().rank() > 1 || infoOf(constant.dtype()).kind != DTypeKind::Signed)
            return nullptr;
        onnx::TensorShapeProto& sizes = m_shapes.emplace_back();
        for (const int64_t size : toVector<int64_t>(constant.tensor()))
            sizes.add_dim()->set_dim_value(size);
        return &sizes;
    }

    onnx::GraphInferencer* getGraphAttributeInferencer(const std::string& name) override
    {
        return &m_bodies.emplace_back(m_inference, m_inference.m_model[m_node.attribute<GraphId>(name)]);
    }

    std::vector<onnx::AttributeProto> attributes;
    std::vector<onnx::TypeProto> inputTypes;
    std::vector<onnx::TypeProto> outputTypes;

private:
    Datum constantAt(size_t slot) const
    {
        return m_node.inputs.at(slot) == ValueId::None ? Datum() : m_inference.m_result.constants[m_node.inputs[slot]];
    }

    ShapeInference& m_inference;
    const Node& m_node;
    // Lists, because ONNX keeps pointers to what it was given.
    mutable std::list<onnx::TensorProto> m_tensors;
    mutable std::list<onnx::TensorShapeProto> m_shapes;
    std::list<BodyInferencer> m_bodies;
};

/// The same for ONNX's data propagation, which carries symbols through Shape, Gather, Concat and the like.
class ShapeInference::DataContext final : public onnx::DataPropagationContext {
public:
    explicit DataContext(const NodeContext& node) : m_node(node) {}

    const onnx::AttributeProto* getAttribute(const std::string& name) const override
    {
        return m_node.getAttribute(name);
    }
    size_t getNumInputs() const override { return m_node.getNumInputs(); }
    size_t getNumOutputs() const override { return m_node.getNumOutputs(); }
    const onnx::TypeProto* getInputType(size_t slot) const override { return m_node.getInputType(slot); }
    const onnx::TypeProto* getOutputType(size_t slot) const override { return &m_node.outputTypes.at(slot); }
    const onnx::TensorShapeProto* getInputData(size_t slot) override { return m_node.getSymbolicInput(slot); }
    void addOutputData(size_t, onnx::TensorShapeProto&& sizes) override { output = std::move(sizes); }

    std::optional<onnx::TensorShapeProto> output;

private:
    const NodeContext& m_node;
};

void ShapeInference::inferNode(const Node& node)
{
    std::vector<DType> dtypes;
    dtypes.reserve(node.inputs.size());
    for (const ValueId input : node.inputs)
        dtypes.push_back(input != ValueId::None && m_result[input].isTensor() ? m_result[input].dtype
                                                                              : DType::Undefined);
    checkAgainstSchema(node, dtypes);
    requireSane(node, m_result);
    if (node.is("If") && inferDecidedIf(node))
        return;

    const onnx::OpSchema& definition = *node.schema->definition;
    NodeContext context(*this, node);
    if (definition.has_type_and_shape_inference_function())
        definition.GetTypeAndShapeInferenceFunction()(context);
    else if (const onnx::FunctionProto* function = definition.GetFunction())
        context.outputTypes =
            onnx::shape_inference::InferFunctionOutputTypes(*function, context.inputTypes, context.attributes);
    for (const auto& [output, type] : std::views::zip(node.outputs, context.outputTypes)) {
        if (output != ValueId::None)
            setOutput(node, output, fromProto(type));
    }

    foldConstants(node);
    propagateSymbols(node, context);
}

void ShapeInference::propagateSymbols(const Node& node, const NodeContext& context)
{
    const ValueId output = node.outputs[0];
    if (output == ValueId::None || !m_result.constants[output].isAbsent() || !isSmall(m_result[output]) ||
        infoOf(m_result[output].dtype).kind != DTypeKind::Signed)
        return;
    // Most of these rules came with opset 13 or 14. They hold for older versions too, except Slice's.
    const Schema* newest =
        node.opset < 14 && !node.is("Slice") ? findSchema(node.domain, node.opType, 14) : node.schema;
    if (!newest || !newest->definition->has_data_propagation_function())
        return;
    DataContext data(context);
    newest->definition->GetDataPropagationFunction()(data);
    const auto shape = m_result[output].staticShape();
    if (!data.output || !shape || elementCount(*shape) != data.output->dim_size())
        return;
    std::vector<int64_t> sizes;
    for (const auto& dim : data.output->dim()) {
        if (dim.has_dim_value())
            sizes.push_back(dim.dim_value());
    }
    if (std::ssize(sizes) == data.output->dim_size())
        m_result.constants[output] = convert(Tensor::of(*shape, sizes), m_result[output].dtype);
    else
        m_symbolic[output] = std::move(*data.output);
}

} // namespace

Analysis inferShapes(const Model& model, const ConstantFolder& fold, const Assumptions& assumptions)
{
    return ShapeInference(model, fold, assumptions).take();
}

} // namespace opscope
