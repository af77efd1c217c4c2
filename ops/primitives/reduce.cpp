#include "ops/primitives/reduce.h"

#include "ops/primitives/elementwise.h"

#include <limits>

namespace opscope {
namespace {

template <class T, class Total, class Accumulate>
void reduceRun(const T* in, T* out, AxisSplit split, const Workers& workers, Total start, Accumulate accumulate)
{
    workers.forRanges(split.outer, Workers::grainFor(split.size * split.inner), [&](int64_t begin, int64_t end) {
        std::vector<Total> totals(split.inner);
        for (int64_t outer = begin; outer < end; ++outer) {
            std::ranges::fill(totals, start);
            const T* rows = in + outer * split.size * split.inner;
            for (int64_t row = 0; row < split.size; ++row) {
                for (int64_t i = 0; i < split.inner; ++i)
                    totals[i] = accumulate(totals[i], static_cast<Total>(rows[row * split.inner + i]));
            }
            std::ranges::copy(totals, out + outer * split.inner);
        }
    });
}

template <class T>
void reduceTyped(const T* in, T* out, AxisSplit split, Reduction reduction, const Workers& workers)
{
    using Limits = std::numeric_limits<T>;
    using Total = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;
    if (reduction == Reduction::Max) {
        reduceRun(in, out, split, workers, Limits::has_infinity ? -Limits::infinity() : Limits::lowest(), larger);
    } else if (reduction == Reduction::Min) {
        reduceRun(in, out, split, workers, Limits::has_infinity ? Limits::infinity() : Limits::max(), smaller);
    } else if (reduction == Reduction::Product) {
        reduceRun(in, out, split, workers, Total{1}, std::multiplies());
    } else if (split.inner > 1 || std::is_integral_v<T>) {
        reduceRun(in, out, split, workers, Total{0}, std::plus());
    } else {
        workers.forRanges(split.outer, Workers::grainFor(split.size), [&](int64_t begin, int64_t end) {
            for (int64_t outer = begin; outer < end; ++outer)
                out[outer] = static_cast<T>(sumOf(in + outer * split.size, split.size));
        });
    }
}

} // namespace

Tensor reduce(const Tensor& x, Shape axes, Reduction reduction, const Workers& workers)
{
    if (axes.empty())
        return x;
    std::ranges::sort(axes);
    Shape shape = x.shape();
    for (const int64_t axis : axes)
        shape[axis] = 1;

    Tensor source = x;
    int64_t firstAxis = axes.front();
    if (axes.back() - axes.front() + 1 != std::ssize(axes)) {
        Shape order = allAxes(x.rank());
        std::ranges::stable_partition(order, [&](int64_t axis) { return !std::ranges::contains(axes, axis); });
        source = transpose(x, order, workers);
        firstAxis = x.rank() - std::ssize(axes);
    }
    const AxisSplit split = splitAt(source.shape(), firstAxis, std::ssize(axes));
    NewTensor result(x.dtype(), shape);
    withRealType(x.dtype(), [&]<class T>(T) {
        reduceTyped(source.values<T>().data(), result.data<T>(), split, reduction, workers);
    });
    return reduction == Reduction::Mean ? divide(result, filled(x.dtype(), {}, split.size), workers) : result;
}

Tensor laneLast(const Tensor& x, int64_t axis, const Workers& workers)
{
    Shape order = allAxes(x.rank());
    std::rotate(order.begin() + axis, order.begin() + axis + 1, order.end());
    return axis == x.rank() - 1 ? x : transpose(x, order, workers);
}

Tensor laneBack(const Tensor& x, int64_t axis, const Workers& workers)
{
    Shape order = allAxes(x.rank());
    std::rotate(order.begin() + axis, order.end() - 1, order.end());
    return axis == x.rank() - 1 ? x : transpose(x, order, workers);
}

} // namespace opscope
