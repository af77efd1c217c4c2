#include "backends/cuda/plugin/elements.h"
#include "backends/cuda/plugin/segments.h"

namespace opscope::kernels {
namespace {

/// Spelled out, so that no loop holds the code of every other function.
template <class T>
struct Folding {
    Binary function;

    OPSCOPE_ANYWHERE T operator()(T a, T b) const
    {
        return function == Binary::Add   ? applyFunction(Binary::Add, a, b)
               : function == Binary::Max ? applyFunction(Binary::Max, a, b)
               : function == Binary::Min ? applyFunction(Binary::Min, a, b)
                                         : applyFunction(Binary::Mul, a, b);
    }
};

template <class T>
void foldAs(Binary function, Elements y, Elements x, AxisSplit split)
{
    totalSegments(
        split.inner == 1 ? Segments{split.outer, 1, 1, split.size} : Segments{split.outer, split.size, split.inner, 1},
        identityOf<T>(function), [=] OPSCOPE_KERNEL(int64_t i) { return load<T>(x, i); }, Folding<T>{function},
        [=] OPSCOPE_KERNEL(int64_t segment, T total) { store(y, segment, total); });
}

template <class T, class Term>
OPSCOPE_KERNEL T foldLane(Binary function, int64_t length, Team team, Term term)
{
    const Folding<T> merge{function};
    T total = identityOf<T>(function);
    for (int64_t i = team.rank; i < length; i += team.size)
        total = merge(total, term(i));
    return team.total(total, merge);
}

template <class T>
void softmaxAs(Elements y, Elements x, int64_t lanes, int64_t length, bool givesLogarithm)
{
    forEachLane(lanes, teamSizeFor(length), [=] OPSCOPE_KERNEL(int64_t lane, Team team) {
        const auto at = [&](int64_t i) { return load<T>(x, lane * length + i); };
        const T peak = foldLane<T>(Binary::Max, length, team, at);
        const T sum = foldLane<T>(Binary::Add, length, team, [&](int64_t i) { return std::exp(at(i) - peak); });
        for (int64_t i = team.rank; i < length; i += team.size)
            store(y, lane * length + i, givesLogarithm ? at(i) - peak - std::log(sum) : std::exp(at(i) - peak) / sum);
    });
}

template <class T>
void standardizeAs(Elements y, double* means, double* inverseDeviations, Elements x, int64_t lanes, int64_t length,
                   double epsilon, bool centres)
{
    forEachLane(lanes, teamSizeFor(length), [=] OPSCOPE_KERNEL(int64_t lane, Team team) {
        const auto at = [&](int64_t i) { return load<T>(x, lane * length + i); };
        const T mean = centres ? foldLane<T>(Binary::Add, length, team, at) / T(length) : 0;
        const T squares = foldLane<T>(Binary::Add, length, team, [&](int64_t i) {
            const T centred = at(i) - mean;
            return centred * centred;
        });
        const T factor = 1 / std::sqrt(squares / T(length) + T(epsilon));
        for (int64_t i = team.rank; i < length; i += team.size)
            store(y, lane * length + i, (at(i) - mean) * factor);
        if (team.rank == 0) {
            means[lane] = mean;
            inverseDeviations[lane] = factor;
        }
    });
}

template <class T>
void blendAs(Elements y, Elements x, AxisSplit split, TapsOnGpu taps)
{
    forEach(split.outer * taps.positions * split.inner, [=] OPSCOPE_KERNEL(int64_t i) {
        const int64_t position = i / split.inner % taps.positions;
        const int64_t first = i / split.inner / taps.positions * split.size * split.inner + i % split.inner;
        T sum = 0;
        for (int64_t tap = taps.starts[position]; tap < taps.starts[position + 1]; ++tap)
            sum += static_cast<T>(taps.weights[tap]) * load<T>(x, first + taps.indices[tap] * split.inner);
        store(y, i, sum);
    });
}

template <class T>
void poolAs(Binary function, std::optional<bool> countsPadding, Elements y, Elements x, int64_t count,
            WindowOnGpu window)
{
    const bool averages = countsPadding.has_value();
    const bool withPadding = countsPadding.value_or(false);
    forEach(count, [=] OPSCOPE_KERNEL(int64_t i) {
        int64_t positions[mostWalkedAxes];
        int64_t plane = i;
        int64_t taps = 1;
        int64_t divisor = 1;
        for (int axis = window.rank - 1; axis >= 0; --axis) {
            positions[axis] = plane % window.axes[axis].output;
            plane /= window.axes[axis].output;
            taps *= window.axes[axis].kernel;
            divisor *= averages ? window.axes[axis].tapsCounted(positions[axis], withPadding) : 1;
        }
        T total = identityOf<T>(function);
        for (int64_t tap = 0; tap < taps; ++tap) {
            int64_t offset = plane;
            int64_t rest = tap;
            bool isInside = true;
            for (int axis = 0; axis < window.rank; ++axis) {
                const WindowAxis& along = window.axes[axis];
                const int64_t source = along.source(positions[axis], rest % along.kernel);
                rest /= along.kernel;
                isInside = isInside && source >= 0 && source < along.input;
                offset = offset * along.input + source;
            }
            if (isInside)
                total = Folding<T>{function}(total, load<T>(x, offset));
        }
        store(y, i, total / T(divisor));
    });
}

} // namespace

void fold(Binary function, Elements y, Elements x, AxisSplit split)
{
    formFor({x}, foldAs<float>, foldAs<double>, foldAs<int64_t>)(function, y, x, split);
}

void softmax(Elements y, Elements x, int64_t lanes, int64_t length, bool givesLogarithm)
{
    formFor(x, softmaxAs<float>, softmaxAs<double>)(y, x, lanes, length, givesLogarithm);
}

void standardize(Elements y, double* means, double* inverseDeviations, Elements x, int64_t lanes, int64_t length,
                 double epsilon, bool centres)
{
    formFor(x, standardizeAs<float>, standardizeAs<double>)(y, means, inverseDeviations, x, lanes, length, epsilon,
                                                            centres);
}

void blend(Elements y, Elements x, AxisSplit split, const TapsOnGpu& taps)
{
    formFor(x, blendAs<float>, blendAs<double>)(y, x, split, taps);
}

void pool(Binary function, std::optional<bool> countsPadding, Elements y, Elements x, int64_t count,
          const WindowOnGpu& window)
{
    formFor(x, poolAs<float>, poolAs<double>)(function, countsPadding, y, x, count, window);
}

} // namespace opscope::kernels
