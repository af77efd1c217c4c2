#include "ops/families.h"
#include "ops/primitives/elementwise.h"

#include <cmath>

namespace opscope {
namespace {

using Binary = Tensor (*)(const Tensor&, const Tensor&, const Workers&);

/// Before opset 7, `axis` says where the second operand's shape lines up with the first's.
Tensor alignedByAxis(const OpCall& call)
{
    const Tensor& b = call.input(1);
    if (!call.flag("broadcast") || !call.node.sets("axis"))
        return b;
    Shape shape = b.shape();
    shape.resize(std::max(b.rank(), call.input(0).rank() - call.axis(call.input(0).rank())), 1);
    return b.reshaped(shape);
}

Tensor foldInputs(const OpCall& call, Binary function)
{
    Tensor result = call.input(0);
    for (size_t slot = 1; slot < call.inputs.size(); ++slot)
        result = function(result, call.input(slot), call.workers);
    return result;
}

Tensor maximum(const Tensor& a, const Tensor& b, const Workers& workers)
{
    return combineReals(a, b, workers, larger);
}

Tensor minimum(const Tensor& a, const Tensor& b, const Workers& workers)
{
    return combineReals(a, b, workers, smaller);
}

int64_t integerPower(int64_t base, int64_t exponent)
{
    if (exponent < 0)
        return std::abs(base) != 1 ? 0 : exponent % 2 == 0 ? 1 : base;
    uint64_t result = 1;
    for (auto square = static_cast<uint64_t>(base); exponent > 0; exponent /= 2, square *= square)
        result *= exponent % 2 == 1 ? square : 1;
    return static_cast<int64_t>(result);
}

Tensor power(const Tensor& base, const Tensor& exponent, const Workers& workers)
{
    if (base.dtype() == DType::Int64 && exponent.dtype() == DType::Int64)
        return combine<int64_t>(base, exponent, workers, integerPower);
    if (exponent.count() == 1 && exponent.rank() <= base.rank()) {
        if (toScalar<double>(exponent) == 2)
            return multiply(base, base, workers);
        if (toScalar<double>(exponent) == 3)
            return multiply(multiply(base, base, workers), base, workers);
    }
    const auto raise = [](double x, double y) { return std::pow(x, y); };
    return convert(combine<double>(convert(base, DType::Float64), convert(exponent, DType::Float64), workers, raise),
                   base.dtype());
}

Data modulo(const OpCall& call)
{
    return {combineReals(
        call.input(0), call.input(1), call.workers, [followsDividend = call.flag("fmod")]<class T>(T x, T y) {
            T remainder = 0;
            if constexpr (std::is_floating_point_v<T>)
                remainder = std::fmod(x, y);
            else if (y == 0)
                throw Error("divides an integer by zero");
            else if (y != -1)
                remainder = x % y;
            return !followsDividend && remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
        })};
}

} // namespace

void registerArithmetic(OpRegistry& registry)
{
    using Rows = std::initializer_list<std::pair<const char*, Binary>>;
    for (const auto& [name, function] :
         Rows{{"Add", add}, {"Sub", subtract}, {"Mul", multiply}, {"Div", divide}, {"Pow", power}}) {
        registry.add(name, Computes::Reals,
                     {{1,
                       [function](const OpCall& call) -> Data {
                           return {function(call.input(0), alignedByAxis(call), call.workers)};
                       }},
                      {7, [function](const OpCall& call) -> Data {
                           return {function(call.input(0), call.input(1), call.workers)};
                       }}});
    }
    for (const auto& [name, function] : Rows{{"Sum", add}, {"Max", maximum}, {"Min", minimum}})
        registry.add(name, Computes::Reals,
                     [function](const OpCall& call) -> Data { return {foldInputs(call, function)}; });
    registry.add("Mean", Computes::Floats, [](const OpCall& call) -> Data {
        return {scaled(foldInputs(call, add), 1.0 / static_cast<double>(call.inputs.size()), call.workers)};
    });
    registry.add("Mod", Computes::Reals, modulo);
}

} // namespace opscope
