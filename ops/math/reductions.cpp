#include "ops/families.h"
#include "ops/primitives/elementwise.h"
#include "ops/primitives/reduce.h"

#include <cmath>

namespace opscope {
namespace {

using Reducer = std::function<Tensor(const Tensor&, const Shape& axes, const Workers&)>;

Data reduceCall(const Reducer& reducer, const OpCall& call)
{
    const Tensor& x = call.input(0);
    Shape axes = normalizeAxes(call.integers("axes", 1).value_or(Shape()), x.rank());
    if (axes.empty() && !call.flag("noop_with_empty_axes"))
        axes = allAxes(x.rank());
    const Tensor result = reducer(x, axes, call.workers);
    Shape shape;
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
        if (call.flag("keepdims") || !std::ranges::contains(axes, axis))
            shape.push_back(result.shape()[axis]);
    }
    return {result.reshaped(shape)};
}

Tensor sum(const Tensor& x, const Shape& axes, const Workers& workers)
{
    return reduce(x, axes, Reduction::Sum, workers);
}

Tensor sumOfMagnitudes(const Tensor& x, const Shape& axes, const Workers& workers)
{
    return sum(combineReals(x, scaled(x, -1, workers), workers, larger), axes, workers);
}

Tensor sumOfSquares(const Tensor& x, const Shape& axes, const Workers& workers)
{
    return sum(multiply(x, x, workers), axes, workers);
}

Tensor length(const Tensor& x, const Shape& axes, const Workers& workers)
{
    return mapThroughDouble(sumOfSquares(x, axes, workers), workers, sqrt);
}

Tensor logSum(const Tensor& x, const Shape& axes, const Workers& workers)
{
    return mapThroughDouble(sum(x, axes, workers), workers, log);
}

Tensor logSumExp(const Tensor& x, const Shape& axes, const Workers& workers)
{
    const Tensor wide = convert(x, DType::Float64);
    const Tensor peak = mapThroughDouble(reduce(wide, axes, Reduction::Max, workers), workers,
                                         [](double value) { return std::isfinite(value) ? value : 0; });
    return add(logSum(mapThroughDouble(subtract(wide, peak, workers), workers, exp), axes, workers), peak, workers);
}

/// The start of an empty reduction depends on the dtype, so this one does its own widening.
Tensor extreme(Reduction reduction, const Tensor& x, const Shape& axes, const Workers& workers)
{
    if (isFloat(x.dtype()))
        return convert(reduce(x.dtype() == DType::Float64 ? x : convert(x, DType::Float32), axes, reduction, workers),
                       x.dtype());
    const DTypeInfo& info = infoOf(x.dtype());
    const bool isSigned = info.kind == DTypeKind::Signed;
    const Tensor wide = convert(x, DType::Int64);
    if (!isSigned && std::ranges::any_of(wide.values<int64_t>(), [](int64_t bits) { return bits < 0; }))
        throw Unsupported("no kernel for uint64 values of 2^63 or more");
    const Tensor result = reduce(wide, axes, reduction, workers);
    if (x.count() > 0)
        return convert(result, x.dtype());
    const auto most = static_cast<int64_t>(~uint64_t{0} >> (64 - info.bits + (isSigned ? 1 : 0)));
    return broadcastTo(convert(Tensor::scalar(reduction == Reduction::Min ? most
                                              : isSigned                  ? -most - 1
                                                                          : 0),
                               x.dtype()),
                       result.shape());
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
    const auto plain = [](Reduction reduction) {
        return [reduction](const Tensor& x, const Shape& axes, const Workers& workers) {
            return reduce(x, axes, reduction, workers);
        };
    };
    using Rows = std::initializer_list<std::pair<const char*, Reducer>>;
    for (const auto& [name, reducer] : Rows{{"ReduceSum", sum},
                                            {"ReduceMean", plain(Reduction::Mean)},
                                            {"ReduceProd", plain(Reduction::Product)},
                                            {"ReduceL1", sumOfMagnitudes},
                                            {"ReduceL2", length},
                                            {"ReduceSumSquare", sumOfSquares},
                                            {"ReduceLogSum", logSum},
                                            {"ReduceLogSumExp", logSumExp}})
        registry.add(name, Computes::Reals, std::bind_front(reduceCall, reducer));
    for (const auto& [name, reduction] : {std::pair{"ReduceMax", Reduction::Max}, {"ReduceMin", Reduction::Min}})
        registry.add(name, Computes::AsGiven,
                     std::bind_front(reduceCall, Reducer(std::bind_front(extreme, reduction))));
    registry.add("CumSum", Computes::Reals, std::bind_front(cumulative, false));
    registry.add("CumProd", Computes::Reals, std::bind_front(cumulative, true));
}

} // namespace opscope
