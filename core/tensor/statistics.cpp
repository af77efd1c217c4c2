#include "core/tensor/statistics.h"

#include "core/tensor/convert.h"

#include <cmath>
#include <limits>
#include <mutex>

namespace opscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr int64_t blockSize = 2048;

/// While it is being gathered, a Statistics holds sums in place of its means.
void merge(Statistics& total, const Statistics& part)
{
    total.finite += part.finite;
    total.nans += part.nans;
    total.min = std::min(total.min, part.min);
    total.max = std::max(total.max, part.max);
    total.mean += part.mean;
    total.meanAbs += part.meanAbs;
    total.rms += part.rms;
}

template <class T>
Statistics sumBlock(const T* values, int64_t count)
{
    T sum = 0, absolute = 0, squares = 0, low = values[0], high = values[0];
#pragma omp simd reduction(+ : sum, absolute, squares) reduction(min : low) reduction(max : high)
    for (int64_t i = 0; i < count; ++i) {
        const T x = values[i];
        sum += x;
        absolute += std::abs(x);
        squares += x * x;
        low = x < low ? x : low;
        high = x > high ? x : high;
    }
    if (std::isfinite(squares) && (squares > 1e-20 || absolute == 0))
        return {count, 0, 0, low, high, sum, absolute, squares};
    // NaN, inf, or squares that T cannot hold.
    Statistics block{.min = infinity, .max = -infinity};
    for (const double x : std::span(values, count)) {
        block.nans += std::isnan(x) ? 1 : 0;
        if (std::isfinite(x))
            merge(block, {1, 0, 0, x, x, x, std::abs(x), x * x});
    }
    return block;
}

template <class T>
Statistics statisticsAs(const Tensor& tensor, const Workers& workers)
{
    Statistics total{.min = infinity, .max = -infinity};
    std::mutex mutex;
    const T* values = tensor.values<T>().data();
    workers.forRanges(tensor.count(), 4 * Workers::grainFor(1), [&](int64_t begin, int64_t end) {
        Statistics part{.min = infinity, .max = -infinity};
        for (; begin < end; begin += blockSize)
            merge(part, sumBlock(values + begin, std::min(blockSize, end - begin)));
        const std::scoped_lock lock(mutex);
        merge(total, part);
    });
    total.infs = tensor.count() - total.finite - total.nans;
    if (total.finite == 0)
        return {.nans = total.nans, .infs = total.infs};
    total.mean /= total.finite;
    total.meanAbs /= total.finite;
    total.rms = std::sqrt(total.rms / total.finite);
    return total;
}

} // namespace

double Statistics::deviation() const
{
    return std::sqrt(std::max(0.0, rms * rms - mean * mean));
}

Statistics statisticsOf(const Tensor& tensor, const Workers& workers)
{
    if (!canConvert(tensor.dtype(), DType::Float64))
        return {};
    if (elementSize(tensor.dtype()) <= 2 || tensor.dtype() == DType::Float32)
        return statisticsAs<float>(convert(tensor, DType::Float32), workers);
    return statisticsAs<double>(convert(tensor, DType::Float64), workers);
}

} // namespace opscope
