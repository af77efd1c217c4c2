#pragma once

#include "core/tensor/strided_walk.h"
#include "ops/op_call.h"

namespace opscope {

/// Calls `fill(in, out, count)` on pieces small enough to stay in the first-level cache.
template <class T, class Out = T, class Fill>
Tensor mapBlocks(const Tensor& x, const Workers& workers, Fill fill)
{
    constexpr int64_t block = 2048;
    NewTensor y(dtypeOf<Out>(), x.shape());
    const T* in = x.values<T>().data();
    Out* out = y.data<Out>();
    workers.forRanges(x.count(), Workers::grainFor(1), [&](int64_t begin, int64_t end) {
        for (; begin < end; begin += block)
            fill(in + begin, out + begin, std::min(block, end - begin));
    });
    return y;
}

template <class T, class Function>
Tensor mapElements(const Tensor& x, const Workers& workers, Function function)
{
    using Out = std::conditional_t<std::is_same_v<decltype(function(T{})), bool>, bool, T>;
    return mapBlocks<T, Out>(x, workers, [function](const T* __restrict in, Out* __restrict out, int64_t count) {
        for (int64_t i = 0; i < count; ++i)
            out[i] = function(in[i]);
    });
}

/// Applies `function` to pairs of elements, broadcasting as NumPy does.
template <class T, class Function>
Tensor combine(const Tensor& a, const Tensor& b, const Workers& workers, Function function)
{
    using Out = std::conditional_t<std::is_same_v<decltype(function(T{}, T{})), bool>, bool, T>;
    NewTensor result(dtypeOf<Out>(), broadcastShape(a.shape(), b.shape()));
    const Shape& shape = result.shape();
    const StridedWalk walk(shape, {broadcastStrides(a.shape(), shape), broadcastStrides(b.shape(), shape)});
    walk.forEachRun(workers, [as = a.values<T>().data(), bs = b.values<T>().data(), outs = result.data<Out>(),
                              function](const StridedWalk::Run& run) {
        const T* x = as + run.offsets[0];
        const T* y = bs + run.offsets[1];
        Out* __restrict out = outs + run.output;
        const int64_t length = run.length;
        // Along a run, each operand either moves by one or stands still.
        if (run.steps[1] == 0 && run.steps[0] != 0) {
            for (int64_t i = 0; i < length; ++i)
                out[i] = function(x[i], *y);
        } else if (run.steps[0] == 0) {
            for (int64_t i = 0; i < length; ++i)
                out[i] = function(*x, y[i * run.steps[1]]);
        } else {
            for (int64_t i = 0; i < length; ++i)
                out[i] = function(x[i], y[i]);
        }
    });
    return result;
}

/// For float, double and int64_t operands of one dtype.
template <class Function>
Tensor combineReals(const Tensor& a, const Tensor& b, const Workers& workers, Function function)
{
    return withRealType(a.dtype(), [&]<class T>(T) { return combine<T>(a, b, workers, function); });
}

// Integers wrap round, as they do in every runtime.
Tensor add(const Tensor& a, const Tensor& b, const Workers& workers = {});
Tensor subtract(const Tensor& a, const Tensor& b, const Workers& workers = {});
Tensor multiply(const Tensor& a, const Tensor& b, const Workers& workers = {});
Tensor divide(const Tensor& a, const Tensor& b, const Workers& workers = {});
Tensor scaled(const Tensor& x, double factor, const Workers& workers = {});
/// For operators too rare to deserve a loop of their own.
Tensor mapThroughDouble(const Tensor& x, const Workers& workers, const std::function<double(double)>& function);

/// `a` and `b` may be of any one dtype.
Tensor select(const Tensor& condition, const Tensor& a, const Tensor& b, const Workers& workers = {});

/// A NaN on either side wins, as in NumPy.
constexpr auto larger = []<class T>(T a, T b) { return a > b || a != a ? a : b; };  // NOLINT(misc-redundant-expression)
constexpr auto smaller = []<class T>(T a, T b) { return a < b || a != a ? a : b; }; // NOLINT(misc-redundant-expression)

/// uint64_t for int64_t, whose overflow C++ leaves undefined.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

} // namespace opscope
