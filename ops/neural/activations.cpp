#include "core/semantics/catalogue.h"
#include "ops/families.h"
#include "ops/primitives/elementwise.h"
#include "ops/primitives/indexing.h"
#include "ops/primitives/transcendental.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace opscope {
namespace {

template <class Function>
Data mapFloats(const OpCall& call, Function function)
{
    return {withFloatType(call.input(0).dtype(),
                          [&]<class T>(T) { return mapElements<T>(call.input(0), call.workers, function); })};
}

/// y = x * finish(function(prepare(x)))
template <class Prepare, class Finish>
Data gate(const OpCall& call, Prepare prepare, Transcendental function, Finish finish)
{
    return {withFloatType(call.input(0).dtype(), [&]<class T>(T) {
        return mapBlocks<T>(call.input(0), call.workers, [&](const T* __restrict in, T* __restrict out, int64_t count) {
            for (int64_t i = 0; i < count; ++i)
                out[i] = prepare(in[i]);
            evaluate(function, out, out, count);
            for (int64_t i = 0; i < count; ++i)
                out[i] = in[i] * finish(out[i]);
        });
    })};
}

Data gelu(const OpCall& call)
{
    const auto toProbability = [](auto value) { return (1 + value) / 2; };
    if (call.attribute<std::string>("approximate") != "tanh")
        return gate(
            call, []<class T>(T x) { return x * T(1 / std::numbers::sqrt2); }, Transcendental::Erf, toProbability);
    return gate(
        call,
        []<class T>(T x) { return T(std::numbers::sqrt2 * std::numbers::inv_sqrtpi) * (x + T(0.044715) * x * x * x); },
        Transcendental::Tanh, toProbability);
}

/// Lets NaN through, and gives `high` where the bounds cross.
template <class T>
T clamped(T x, T low, T high)
{
    const T raised = x < low ? low : x;
    return raised > high ? high : raised;
}

Data clip(const OpCall& call)
{
    return {withRealType(call.input(0).dtype(), [&]<class T>(T) {
        using Limits = std::numeric_limits<T>;
        const auto bound = [&](const char* name, size_t slot, T otherwise) {
            return call.has(slot)         ? toScalar<T>(call.input(slot))
                   : call.node.sets(name) ? T(call.attribute<float>(name))
                                          : otherwise;
        };
        const T high =
            call.node.is("Relu") && Limits::has_infinity ? Limits::infinity() : bound("max", 2, Limits::max());
        const T low = call.node.is("Relu") ? 0 : bound("min", 1, Limits::lowest());
        return mapElements<T>(call.input(0), call.workers, [low, high](T x) { return clamped(x, low, high); });
    })};
}

Data parametricRelu(const OpCall& call)
{
    const Tensor& x = call.input(0);
    Tensor slope = call.input(1);
    if (call.node.opset < 7 && slope.rank() == 1 && x.rank() > 2) // Before broadcasting, one slope for each channel.
        slope = slope.reshaped(alongAxis(slope.count(), 1, x.rank()));
    return {combineReals(x, slope, call.workers,
                         [](auto value, auto factor) { return value < 0 ? value * factor : value; })};
}

Data dropout(const OpCall& call)
{
    if (isRandom(call.node, call.inputs) && call.number("ratio", 1, 0.5) != 0)
        throw Unsupported("it is random in training mode");
    const Tensor& x = call.input(0);
    return {x, call.wants(1) ? filled(call.node.opset >= 10 ? DType::Bool : x.dtype(), x.shape(), 1) : Datum()};
}

double softplus(double x)
{
    return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
}

/// An activation of at most two float attributes, too rare to need a fast loop.
struct Formula {
    const char* opType;
    std::array<const char*, 2> attributes;
    double (*function)(double x, double first, double second);
};

constexpr auto formulas = std::to_array<Formula>({
    {"Elu", {"alpha", ""}, [](double x, double alpha, double) { return x < 0 ? alpha * std::expm1(x) : x; }},
    {"Celu", {"alpha", ""}, [](double x, double alpha, double) { return x < 0 ? alpha * std::expm1(x / alpha) : x; }},
    {"Selu",
     {"alpha", "gamma"},
     [](double x, double alpha, double gamma) { return gamma * (x < 0 ? alpha * std::expm1(x) : x); }},
    {"ThresholdedRelu", {"alpha", ""}, [](double x, double alpha, double) { return x > alpha ? x : 0; }},
    {"Shrink",
     {"lambd", "bias"},
     [](double x, double limit, double bias) { return x < -limit  ? x + bias
                                                      : x > limit ? x - bias
                                                                  : 0; }},
    {"Softplus", {"", ""}, [](double x, double, double) { return softplus(x); }},
    {"Softsign", {"", ""}, [](double x, double, double) { return x / (1 + std::abs(x)); }},
    {"Mish", {"", ""}, [](double x, double, double) { return x * std::tanh(softplus(x)); }},
});

} // namespace

void registerActivations(OpRegistry& registry)
{
    using enum Computes;
    registry.add("Relu", Reals, clip);
    registry.add("Clip", Reals, clip);
    registry.add("PRelu", Reals, parametricRelu);
    registry.add("Gelu", Floats, gelu);
    registry.add("Dropout", AsGiven, {{7, dropout}});
    registry.add("LeakyRelu", Floats, [](const OpCall& call) {
        return mapFloats(call, [alpha = call.attribute<float>("alpha")](auto x) { return x < 0 ? alpha * x : x; });
    });
    registry.add("HardSigmoid", Floats, [](const OpCall& call) {
        return mapFloats(call, [alpha = call.attribute<float>("alpha"), beta = call.attribute<float>("beta")]<class T>(
                                   T x) { return clamped<T>(alpha * x + beta, 0, 1); });
    });
    registry.add("HardSwish", Floats, [](const OpCall& call) {
        return mapFloats(call, []<class T>(T x) { return x * clamped<T>(x * T(1.0 / 6) + T(0.5), 0, 1); });
    });
    registry.add("Swish", Floats, [](const OpCall& call) {
        return gate(
            call, [alpha = call.attribute<float>("alpha")](auto x) { return alpha * x; }, Transcendental::Sigmoid,
            std::identity());
    });
    for (const Formula& formula : formulas) {
        registry.add(formula.opType, Floats, [&formula](const OpCall& call) -> Data {
            const double first = call.node.attributeOr(formula.attributes[0], 0.0F);
            const double second = call.node.attributeOr(formula.attributes[1], 0.0F);
            return {mapThroughDouble(call.input(0), call.workers,
                                     [&](double x) { return formula.function(x, first, second); })};
        });
    }
}

} // namespace opscope
