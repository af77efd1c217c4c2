#pragma once

#include "ops/op_call.h"

namespace opscope {

enum class Reduction : uint8_t { Sum, Mean, Product, Max, Min };

/// Keeps the reduced axes, with size 1. `axes` are counted from the front. Floats are summed in double.
Tensor reduce(const Tensor& x, Shape axes, Reduction reduction, const Workers& workers = {});

/// Moves `axis` to the end, so that each lane along it is contiguous; and back.
Tensor laneLast(const Tensor& x, int64_t axis, const Workers& workers = {});
Tensor laneBack(const Tensor& x, int64_t axis, const Workers& workers = {});

/// Calls `fill(lane, in, out)` for each run of `length` consecutive elements.
template <class T, class Fill>
Tensor mapLanes(const Tensor& x, int64_t length, const Workers& workers, Fill fill)
{
    NewTensor y(x.dtype(), x.shape());
    const T* in = x.values<T>().data();
    T* out = y.data<T>();
    workers.forRanges(length == 0 ? 0 : x.count() / length, Workers::grainFor(2 * length),
                      [&](int64_t begin, int64_t end) {
                          for (int64_t lane = begin; lane < end; ++lane)
                              fill(lane, in + lane * length, out + lane * length);
                      });
    return y;
}

template <class T>
double sumOf(const T* values, int64_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; ++i)
        sum += values[i];
    return sum;
}

} // namespace opscope
