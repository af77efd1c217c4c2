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
Tensor combineElements(const Tensor& a, const Tensor& b, const Workers& workers, Function function)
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

/// Calls `visit` with the function as a compile-time constant, so that each loop holds only its own case.
template <class Function, class Visit>
Tensor withConstant(Function function, Visit visit)
{
    return [&]<size_t... index>(std::index_sequence<index...>) {
        Tensor result;
        (void)((function == Function(index) &&
                (result = visit(std::integral_constant<Function, Function(index)>()), true)) ||
               ...);
        return result;
    }(std::make_index_sequence<static_cast<size_t>(Function::Last) + 1>());
}

} // namespace opscope
