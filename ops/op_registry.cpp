#include "ops/op_registry.h"

#include "ops/families.h"

namespace opscope {
namespace {

const std::string& typeNameOfInput(const Node& node, size_t slot)
{
    return Schema::at(node.schema->inputs, slot)->typeName;
}

Datum widen(const Datum& input, Computes computes, bool sharesFirstType, const Device& device)
{
    if (!input.isTensor() || computes == Computes::AsGiven)
        return input;
    if (computes == Computes::Floats && isInteger(input.dtype()))
        return sharesFirstType ? device.convert(widened(input.tensor(), device), DType::Float64) : input;
    return widened(input.tensor(), device);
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

void OpRegistry::addPortable(const std::string& opType, Computes computes, std::vector<Version> versions)
{
    add(opType, computes, std::move(versions));
    for (Entry& entry : m_operators[opType])
        entry.isPortable = true;
}

bool OpRegistry::has(const Node& node, bool onHost) const
{
    const Entry* entry = find(node);
    return entry && (onHost || entry->isPortable);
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

Data OpRegistry::run(const Node& node, const Data& inputs, const Device& device, const Workers& workers) const
{
    const Entry& entry = *find(node);
    for (const Datum& input : inputs | std::views::filter(&Datum::isTensor))
        requireModestIfEmpty(input.tensor().shape());
    Data wide;
    for (size_t slot = 0; slot < node.inputs.size(); ++slot)
        wide.push_back(
            widen(inputs[slot], entry.computes, typeNameOfInput(node, slot) == typeNameOfInput(node, 0), device));

    Data outputs = entry.kernel({node, wide, device, workers});
    for (size_t slot = outputs.size(); slot < node.outputs.size(); ++slot) {
        if (node.outputs[slot] != ValueId::None)
            throw Unsupported("no kernel for its output {}", Schema::at(node.schema->outputs, slot)->name);
    }
    outputs.resize(node.outputs.size());
    for (size_t slot = 0; slot < outputs.size() && entry.computes != Computes::AsGiven; ++slot) {
        if (const auto dtype = promisedDType(node, inputs, slot); dtype && outputs[slot].isTensor())
            outputs[slot] = device.convert(outputs[slot].tensor(), *dtype);
    }
    return outputs;
}

} // namespace opscope
