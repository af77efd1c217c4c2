#include "ops/families.h"
#include "ops/host/lanes.h"
#include "ops/primitives/composed.h"

#include <cfloat>

namespace opscope {
namespace {

using Reducer = std::function<Tensor(const Tensor&, const Shape& axes, const Device&)>;

Data reduceCall(const Reducer& reducer, const OpCall& call)
{
    const Tensor& x = call.input(0);
    Shape axes = normalizeAxes(call.integers("axes", 1).value_or(Shape()), x.rank());
    if (axes.empty() && !call.flag("noop_with_empty_axes"))
        axes = indicesBelow(x.rank());
    const Tensor result = reducer(x, axes, call.device);
    Shape shape;
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
        if (call.flag("keepdims") || !std::ranges::contains(axes, axis))
            shape.push_back(result.shape()[axis]);
    }
    return {result.reshaped(shape)};
}

Tensor folded(Binary function, const Tensor& x, const Shape& axes, const Device& device)
{
    return reduce(x, axes, function, device);
}

Tensor sumOfMagnitudes(const Tensor& x, const Shape& axes, const Device& device)
{
    return reduce(device.map(Unary::Abs, x), axes, Binary::Add, device);
}

Tensor sumOfSquares(const Tensor& x, const Shape& axes, const Device& device)
{
    return reduce(squared(x, device), axes, Binary::Add, device);
}

Tensor length(const Tensor& x, const Shape& axes, const Device& device)
{
    return device.map(Unary::Sqrt, device.convert(sumOfSquares(x, axes, device), DType::Float64));
}

Tensor logSum(const Tensor& x, const Shape& axes, const Device& device)
{
    return device.map(Unary::Log, device.convert(reduce(x, axes, Binary::Add, device), DType::Float64));
}

Tensor logSumExp(const Tensor& x, const Shape& axes, const Device& device)
{
    const Tensor wide = device.convert(x, DType::Float64);
    const Tensor peak = device.map(Unary::Clip, reduce(wide, axes, Binary::Max, device), -DBL_MAX, DBL_MAX);
    return add(logSum(device.map(Unary::Exp, subtract(wide, peak, device)), axes, device), peak, device);
}

/// The start of an empty reduction depends on the dtype, so this one does its own widening.
Tensor extreme(Binary function, const Tensor& x, const Shape& axes, const Device& device)
{
    const Tensor result = reduce(widened(x, device), axes, function, device);
    if (x.count() > 0 || isFloat(x.dtype()))
        return device.convert(result, x.dtype());
    const DTypeInfo& info = infoOf(x.dtype());
    const bool isSigned = info.kind == DTypeKind::Signed;
    const auto most = static_cast<int64_t>(~uint64_t{0} >> (64 - info.bits + (isSigned ? 1 : 0)));
    const int64_t least = isSigned ? -most - 1 : 0;
    return broadcastTo(convert(Tensor::scalar(function == Binary::Min ? most : least), x.dtype()), result.shape(),
                       device);
}

Data cumulative(bool multiplies, const OpCall& call)
{
    const Tensor& x = call.input(0);
    const int64_t axis = normalizeAxis(toScalar<int64_t>(call.input(1)), x.rank());
    const int64_t size = x.shape()[axis];
    const bool exclusive = call.flag("exclusive");
    const bool reverse = call.flag("reverse");
    const Tensor lanes = withRealType(x.dtype(), [&]<class T>(T) {
        return mapLanes<T>(laneLast(x, axis), size, call.workers, [=](int64_t, const T* in, T* out) {
            Wrapping<T> total = multiplies ? 1 : 0;
            for (int64_t step = 0; step < size; ++step) {
                const int64_t i = reverse ? size - 1 - step : step;
                const auto before = std::exchange(total, multiplies ? total * in[i] : total + in[i]);
                out[i] = static_cast<T>(exclusive ? before : total);
            }
        });
    });
    return {laneBack(lanes, axis)};
}

} // namespace

void registerReductions(OpRegistry& registry)
{
    using Rows = std::initializer_list<std::pair<const char*, Reducer>>;
    for (const auto& [name, reducer] : Rows{{"ReduceSum", std::bind_front(folded, Binary::Add)},
                                            {"ReduceMean", meanOver},
                                            {"ReduceProd", std::bind_front(folded, Binary::Mul)},
                                            {"ReduceL1", sumOfMagnitudes},
                                            {"ReduceL2", length},
                                            {"ReduceSumSquare", sumOfSquares},
                                            {"ReduceLogSum", logSum},
                                            {"ReduceLogSumExp", logSumExp}})
        registry.addPortable(name, Computes::Reals, std::bind_front(reduceCall, reducer));
    for (const auto& [name, function] : {std::pair{"ReduceMax", Binary::Max}, {"ReduceMin", Binary::Min}})
        registry.addPortable(name, Computes::AsGiven,
                             std::bind_front(reduceCall, Reducer(std::bind_front(extreme, function))));
    registry.add("CumSum", Computes::Reals, std::bind_front(cumulative, false));
    registry.add("CumProd", Computes::Reals, std::bind_front(cumulative, true));
}

} // namespace opscope
