#include "ops/op_registry.h"

#include "ops/families.h"

namespace opscope {
namespace {

const std::string& typeNameOfInput(const Node& node, size_t slot)
{
    return Schema::at(node.schema->inputs, slot)->typeName;
}

Datum widen(const Datum& input, Computes computes, bool sharesFirstType)
{
    if (!input.isTensor() || computes == Computes::AsGiven)
        return input;
    const Tensor& tensor = input.tensor();
    if (isFloat(tensor.dtype()))
        return tensor.dtype() == DType::Float64 ? tensor : convert(tensor, DType::Float32);
    if (!isInteger(tensor.dtype()) || (computes == Computes::Floats && !sharesFirstType))
        return tensor;
    if (tensor.dtype() == DType::UInt64 &&
        std::ranges::any_of(tensor.values<int64_t>(), [](int64_t bits) { return bits < 0; }))
        throw Unsupported("no kernel for uint64 values of 2^63 or more");
    return convert(tensor, computes == Computes::Floats ? DType::Float64 : DType::Int64);
}

} // namespace

OpRegistry OpRegistry::standard()
{
    OpRegistry registry;
    for (const auto registerFamily :
         {registerActivations, registerArithmetic, registerCasts,        registerConvolution, registerDetection,
          registerEinsum,      registerGathering,  registerLinear,       registerLogic,       registerNormalization,
          registerOptimizers,  registerPooling,    registerQuantization, registerRecurrent,   registerReductions,
          registerResize,      registerSampling,   registerScattering,   registerSearching,   registerSequences,
          registerShapes,      registerSignals,    registerSlicing,      registerSoftmax,     registerUnaryMath})
        registerFamily(registry);
    return registry;
}

void OpRegistry::add(const std::string& opType, Computes computes, std::vector<Version> versions)
{
    for (Version& version : versions)
        m_operators[opType].push_back({version.sinceOpset, computes, std::move(version.kernel)});
}

const OpRegistry::Entry* OpRegistry::find(const Node& node) const
{
    const auto found = m_operators.find(node.domain.empty() ? node.opType : node.domain + "::" + node.opType);
    // An opset newer than any that we know may have changed the operator's meaning.
    if (found == m_operators.end() || !node.schema || node.opset > latestOpset(node.domain))
        return nullptr;
    for (const Entry& entry : found->second | std::views::reverse) {
        if (entry.sinceOpset <= node.opset)
            return &entry;
    }
    return nullptr;
}

Data OpRegistry::run(const Node& node, const Data& inputs, const Workers& workers) const
{
    const Entry& entry = *find(node);
    Data wide;
    for (size_t slot = 0; slot < node.inputs.size(); ++slot)
        wide.push_back(widen(inputs[slot], entry.computes, typeNameOfInput(node, slot) == typeNameOfInput(node, 0)));

    Data outputs = entry.kernel({node, wide, workers});
    for (size_t slot = outputs.size(); slot < node.outputs.size(); ++slot) {
        if (node.outputs[slot] != ValueId::None)
            throw Unsupported("no kernel for its output {}", Schema::at(node.schema->outputs, slot)->name);
    }
    outputs.resize(node.outputs.size());
    for (size_t slot = 0; slot < outputs.size() && entry.computes != Computes::AsGiven; ++slot) {
        if (const auto dtype = promisedDType(node, inputs, slot); dtype && outputs[slot].isTensor())
            outputs[slot] = convert(outputs[slot].tensor(), *dtype);
    }
    return outputs;
}

} // namespace opscope
