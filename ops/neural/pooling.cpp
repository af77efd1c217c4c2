#include "ops/families.h"
#include "ops/primitives/elementwise.h"
#include "ops/primitives/indexing.h"
#include "ops/primitives/reduce.h"
#include "ops/primitives/unfolding.h"

#include <cmath>
#include <limits>

namespace opscope {
namespace {

Window windowOf(const OpCall& call)
{
    return {call.node, call.input(0).shape(), call.attribute<Shape>("kernel_shape")};
}

/// `neutral` fills the padding and starts each total.
template <class Accumulate>
Tensor pool(const Tensor& x, const Window& window, double neutral, const Workers& workers, Accumulate accumulate)
{
    NewTensor y(x.dtype(), window.outputShape(x.shape()[0], x.shape()[1]));
    const int64_t planeSize = splitAt(x.shape(), 1).inner;
    withFloatType(x.dtype(), [&]<class T>(T) {
        PlaneSweep(window).run(
            y.data<T>(), x.shape()[0] * x.shape()[1], static_cast<T>(neutral), workers,
            [in = x.values<T>().data(), planeSize](int64_t plane) { return in + plane * planeSize; },
            [&](int64_t) { return static_cast<T>(neutral); }, [&](int64_t, int64_t) { return accumulate; });
    });
    return y;
}

/// The first position of each maximum, in the whole input.
Tensor positionsOf(const Tensor& maxima, const Tensor& x, const Window& window, bool columnMajor)
{
    const Shape plane = window.sizes(&WindowAxis::input);
    const Unfolding unfolding(window.axes, 0, elementCount(window.sizes(&WindowAxis::output)));
    const std::vector<double> in = toVector<double>(x);
    const std::vector<double> peaks = toVector<double>(maxima);
    std::vector<int64_t> positions(peaks.size());
    const auto numbered = [&](int64_t offset) {
        if (!columnMajor)
            return offset;
        int64_t number = 0;
        for (const auto [size, coordinate] : std::views::zip(plane, coordinatesOf(offset, plane)) | std::views::reverse)
            number = number * size + coordinate;
        return number;
    };
    for (int64_t index = 0; index < x.shape()[0] * x.shape()[1]; ++index) {
        const int64_t planeStart = index * elementCount(plane);
        for (const auto& segment : unfolding.taps() | std::views::reverse | std::views::join) {
            for (int64_t i = 0; i < segment.length; ++i) {
                const int64_t from = segment.input + i * unfolding.step();
                const int64_t to = index * unfolding.positions() + segment.output + i;
                if (in[planeStart + from] == peaks[to])
                    positions[to] = planeStart + numbered(from);
            }
        }
    }
    return Tensor::of(maxima.shape(), positions);
}

Data maxPool(const OpCall& call)
{
    const Window window = windowOf(call);
    const Tensor y = pool(call.input(0), window, -std::numeric_limits<double>::infinity(), call.workers, larger);
    return {y, call.wants(1) ? positionsOf(y, call.input(0), window, call.flag("storage_order")) : Datum()};
}

/// How many elements each window averages. What ceil_mode adds beyond the padding never counts.
Tensor divisors(const Window& window, bool countsPadding, DType dtype)
{
    Tensor counts = Tensor::scalar(1.0);
    for (const auto& [index, axis] : window.axes | std::views::enumerate) {
        std::vector<double> inside(axis.output);
        for (int64_t position = 0; position < axis.output; ++position) {
            for (int64_t tap = 0; tap < axis.kernel; ++tap) {
                const int64_t source = axis.source(position, tap);
                inside[position] +=
                    (countsPadding ? source < axis.input + axis.padEnd : source >= 0 && source < axis.input) ? 1 : 0;
            }
        }
        counts = multiply(counts, Tensor::of(alongAxis(axis.output, index, std::ssize(window.axes)), inside));
    }
    return convert(counts, dtype);
}

Data averagePool(const OpCall& call)
{
    const Window window = windowOf(call);
    const Tensor sums = pool(call.input(0), window, 0, call.workers, std::plus());
    return {divide(sums, divisors(window, call.flag("count_include_pad"), sums.dtype()), call.workers)};
}

Tensor poolGlobally(const Tensor& x, Reduction reduction, const Workers& workers)
{
    requireRank(x, "X", 2);
    return reduce(x, Shape(std::from_range, std::views::iota(int64_t{2}, x.rank())), reduction, workers);
}

Data lpPool(const OpCall& call)
{
    const auto p = static_cast<double>(call.integer("p"));
    const Tensor powers =
        mapThroughDouble(call.input(0), call.workers, [p](double x) { return std::pow(std::abs(x), p); });
    const Tensor sums = call.node.is("LpPool") ? pool(powers, windowOf(call), 0, call.workers, std::plus())
                                               : poolGlobally(powers, Reduction::Sum, call.workers);
    return {mapThroughDouble(sums, call.workers, [p](double x) { return std::pow(x, 1 / p); })};
}

Data maxUnpool(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const auto& kernel = call.attribute<Shape>("kernel_shape");
    requireRank(x, "X", std::ssize(kernel) + 2, std::ssize(kernel) + 2);
    requireShape(call.input(1), "I", x.shape());
    Shape shape{x.shape()[0], x.shape()[1]};
    shape.append_range(Window::transposed(call.node, x.shape(), kernel).sizes(&WindowAxis::input));
    // The indices count in the shape that was pooled, which `output_shape` gives where the window cannot tell it.
    shape = call.integers("", 2).value_or(shape);
    std::vector<double> y = toVector<double>(zeros(x.dtype(), shape));
    for (const auto [index, value] : std::views::zip(call.input(1).values<int64_t>(), toVector<double>(x)))
        y[normalizeIndex(index, std::ssize(y))] = value;
    return {Tensor::of(shape, y)};
}

} // namespace

void registerPooling(OpRegistry& registry)
{
    using enum Computes;
    registry.add("MaxPool", Floats, maxPool);
    registry.add("AveragePool", Floats, averagePool);
    registry.add("LpPool", Floats, {{2, lpPool}});
    registry.add("GlobalLpPool", Floats, {{2, lpPool}});
    registry.add("MaxUnpool", Floats, maxUnpool);
    for (const auto& [name, reduction] :
         {std::pair{"GlobalAveragePool", Reduction::Mean}, {"GlobalMaxPool", Reduction::Max}})
        registry.add(name, Floats, [reduction](const OpCall& call) -> Data {
            return {poolGlobally(call.input(0), reduction, call.workers)};
        });
}

} // namespace opscope
