#include "core/tensor/statistics.h"

#include "core/tensor/convert.h"

#include <cmath>
#include <limits>
#include <mutex>

namespace opscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
Statistics statisticsAs(const Tensor& tensor, const Workers& workers)
{
    Statistics total{.min = infinity, .max = -infinity};
    std::mutex mutex;
    const T* values = tensor.values<T>().data();
    workers.forRanges(tensor.count(), Workers::grainFor(1), [&](int64_t begin, int64_t end) {
        double finite = 0, nans = 0, sum = 0, absolute = 0, squares = 0, low = infinity, high = -infinity;
#pragma omp simd reduction(+ : finite, nans, sum, absolute, squares) reduction(min : low) reduction(max : high)
        for (int64_t i = begin; i < end; ++i) {
            const double raw = values[i];
            const bool isFinite = std::abs(raw) < infinity;
            const double x = isFinite ? raw : 0;
            finite += isFinite ? 1 : 0;
            nans += std::isnan(raw) ? 1 : 0;
            sum += x;
            absolute += std::abs(x);
            squares += x * x;
            const double forLow = isFinite ? raw : infinity;
            const double forHigh = isFinite ? raw : -infinity;
            low = forLow < low ? forLow : low;
            high = forHigh > high ? forHigh : high;
        }
        const std::scoped_lock lock(mutex);
        total.finite += static_cast<int64_t>(finite);
        total.nans += static_cast<int64_t>(nans);
        total.min = std::min(total.min, low);
        total.max = std::max(total.max, high);
        total.mean += sum;
        total.meanAbs += absolute;
        total.rms += squares;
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
