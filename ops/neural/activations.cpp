#include "core/semantics/catalogue.h"
#include "ops/families.h"
#include "ops/primitives/composed.h"
#include "ops/primitives/indexing.h"

namespace opscope {
namespace {

Data gelu(const OpCall& call)
{
    const bool isExact = call.choice("approximate", {"none", "tanh"}) != "tanh";
    return {call.device.map(isExact ? Unary::Gelu : Unary::TanhGelu, call.input(0))};
}

Data relu(const OpCall& call)
{
    const Tensor& x = call.input(0);
    return {isFloat(x.dtype()) ? call.device.map(Unary::Clip, x, 0, HUGE_VAL)
                               : call.device.combine(Binary::Max, x, zeros(x.dtype(), {}))};
}

Data clip(const OpCall& call)
{
    Tensor x = call.input(0);
    if (isFloat(x.dtype())) {
        const double most =
            withFloatType(x.dtype(), []<class T>(T) -> double { return std::numeric_limits<T>::max(); });
        return {call.device.map(Unary::Clip, x, call.number("min", 1, -most), call.number("max", 2, most))};
    }
    // A double would not hold every integer bound.
    for (const auto& [slot, function] : {std::pair(1, Binary::Max), {2, Binary::Min}})
        x = call.has(slot) ? call.device.combine(function, x, soleElement(call.input(slot))) : x;
    return {x};
}

Data parametricRelu(const OpCall& call)
{
    const Tensor& x = call.input(0);
    Tensor slope = call.input(1);
    if (call.node.opset < 7 && slope.rank() == 1 && x.rank() > 2) // Before broadcasting, one slope for each channel.
        slope = slope.reshaped(alongAxis(slope.count(), 1, x.rank()));
    return {call.device.combine(Binary::PRelu, x, slope)};
}

Data dropout(const OpCall& call)
{
    if (isRandom(call.node, call.inputs) && call.number("ratio", 1, 0.5) != 0)
        throw Unsupported("it is random in training mode");
    const Tensor& x = call.input(0);
    return {x, call.wants(1)
                   ? broadcastTo(filled(call.node.opset >= 10 ? DType::Bool : x.dtype(), {}, 1), x.shape(), call.device)
                   : Datum()};
}

/// An activation of at most two float attributes. One that it lacks counts as 1.
struct Formula {
    const char* opType;
    Unary function;
    const char* first = "";
    const char* second = "";
};

constexpr auto formulas = std::to_array<Formula>({
    {"LeakyRelu", Unary::LeakyRelu, "alpha"},
    {"ThresholdedRelu", Unary::ThresholdedRelu, "alpha"},
    {"HardSigmoid", Unary::HardSigmoid, "alpha", "beta"},
    {"HardSwish", Unary::HardSwish},
    {"Swish", Unary::Swish, "alpha"},
    {"Elu", Unary::Selu, "alpha"},
    {"Selu", Unary::Selu, "alpha", "gamma"},
    {"Celu", Unary::Celu, "alpha"},
    {"Shrink", Unary::Shrink, "lambd", "bias"},
    {"Softplus", Unary::Softplus},
    {"Softsign", Unary::Softsign},
    {"Mish", Unary::Mish},
});

} // namespace

void registerActivations(OpRegistry& registry)
{
    using enum Computes;
    registry.addPortable("Relu", Reals, relu);
    registry.addPortable("Clip", Reals, clip);
    registry.addPortable("PRelu", Reals, parametricRelu);
    registry.addPortable("Gelu", Floats, gelu);
    registry.addPortable("Dropout", AsGiven, {{7, dropout}});
    for (const Formula& formula : formulas) {
        registry.addPortable(formula.opType, Floats, [&formula](const OpCall& call) -> Data {
            return {call.device.map(formula.function, call.input(0), call.node.attributeOr(formula.first, 1.0F),
                                    call.node.attributeOr(formula.second, 1.0F))};
        });
    }
}

} // namespace opscope
