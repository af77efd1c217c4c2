#include "core/compare/narrowing.h"

#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"

namespace opscope {
namespace {

constexpr double mostProducts = 4;

bool isNarrowFloat(DType dtype)
{
    return dtype == DType::Float16 || dtype == DType::BFloat16;
}

/// As against scales, zero points and biases. A matrix of 4-bit numbers may be packed into a row of bytes.
bool holdsAMatrix(const LazyTensor& weight)
{
    return weight.shape().size() >= 2 || (weight.dtype() == DType::UInt8 && elementCount(weight.shape()) > 16384);
}

bool hasFourBits(const Node& node, const Data& inputs)
{
    return node.opType == "MatMulNBits" || node.opType == "MatMulBnb4" ||
           std::ranges::any_of(inputs,
                               [](const Datum& input) { return input.isTensor() && infoOf(input.dtype()).bits < 8; });
}

/// As when boxes and their scores share one scale. The joined tensor's own error does not show it.
bool wipesOutAnOperand(const Gap& gap, size_t step, const Gap::Values& values)
{
    const Model& model = *gap.program().model;
    const std::vector<NodeId>& readers = model[gap.node(step).outputs[0]].readers;
    if (!gap.node(step).is("Concat") || readers.size() != 1 || !model[readers[0]].is("QuantizeLinear"))
        return false;
    const std::optional<LazyTensor>& scale = model[model[readers[0]].inputs[1]].weight;
    if (!scale || elementCount(scale->shape()) != 1)
        return false;
    const double halfStep = toVector<double>(scale->read())[0] / 2;
    return std::ranges::any_of(gap.inputsOf(step, values), [&](const Datum& operand) {
        const Statistics statistics = statisticsOf(operand.tensor());
        return statistics.max > statistics.min && statistics.largest() < halfStep;
    });
}

} // namespace

Narrowing narrowingOf(const Model& model)
{
    int64_t narrowLessWide = 0;
    for (const Value& value : model.values) {
        if (!value.weight || !holdsAMatrix(*value.weight))
            continue;
        // One is enough, as users keep any number of sensitive layers in float.
        if (std::ranges::any_of(value.readers, [&](NodeId id) { return isQuantized(model[id]); }))
            return Narrowing::Integers;
        narrowLessWide += (isNarrowFloat(value.weight->dtype()) ? 1 : -1) * elementCount(value.weight->shape());
    }
    return narrowLessWide > 0 ? Narrowing::Floats : Narrowing::None;
}

bool isQuantized(const Node& node)
{
    const std::string_view type = node.opType;
    return type.starts_with('Q') ? type != "QuickGelu"
                                 : std::ranges::any_of(std::array{"uantize", "Integer", "NBits", "Bnb4"},
                                                       [&](std::string_view part) { return type.contains(part); });
}

std::optional<Precision> precisionLeftBy(const Gap& gap, Narrowing narrowing)
{
    const Gap::Values values = gap.runAll();
    std::optional<Precision> left;
    double products = 0;
    for (size_t step = 0; step < gap.size() && !values[step].empty(); ++step) {
        if (wipesOutAnOperand(gap, step, values))
            return std::nullopt;
        const Data inputs = gap.inputsOf(step, values);
        const Category category = traitsOf(gap.node(step)).category;
        products += category == Category::Convolution || category == Category::Linear ? 1 : 0;
        if (isQuantized(gap.node(step)))
            left = left.value_or({}) |
                   Precision{(hasFourBits(gap.node(step), inputs) ? 2 : 1) * wellQuantized.epsilon, true};
        for (const Datum& input : inputs) {
            if (narrowing == Narrowing::Floats && isNarrowFloat(input.dtype()))
                left = left.value_or({}) | Precision{epsilonOf(input.dtype())};
        }
    }
    // Independent errors add in quadrature. Past a few, a wider allowance would hide anything.
    if (left)
        left->epsilon *= std::sqrt(std::clamp(products, 1.0, mostProducts));
    return left;
}

ValueId afterDequantizing(const Model& model, ValueId value)
{
    const std::vector<NodeId>& readers = model[value].readers;
    const auto isOnlyReadBy = [&](std::string_view opType) {
        return !readers.empty() && !model[value].isGraphOutput && std::ranges::all_of(readers, [&](NodeId id) {
            return model[id].opType == opType && model[id].inputs[0] == value;
        });
    };
    if (isOnlyReadBy("QuantizeLinear"))
        return afterDequantizing(model, model[readers[0]].outputs[0]);
    return isOnlyReadBy("DequantizeLinear") ? model[readers[0]].outputs[0] : ValueId::None;
}

} // namespace opscope
