#include "ops/families.h"
#include "ops/primitives/elementwise.h"
#include "ops/primitives/indexing.h"
#include "ops/primitives/reduce.h"

#include <cmath>

namespace opscope {
namespace {

struct Standardized {
    Tensor y;
    std::vector<double> means;
    std::vector<double> inverseDeviations;
};

/// Brings each run of `length` elements to mean 0, if it `centres`, and to mean square 1.
Standardized standardize(const Tensor& x, int64_t length, double epsilon, bool centres, const Workers& workers)
{
    Standardized result;
    result.means.resize(length == 0 ? 0 : x.count() / length);
    result.inverseDeviations.resize(result.means.size());
    result.y = withFloatType(x.dtype(), [&]<class T>(T) {
        return mapLanes<T>(x, length, workers, [&](int64_t lane, const T* __restrict in, T* __restrict out) {
            const double mean = centres ? sumOf(in, length) / length : 0;
            double squares = 0;
#pragma omp simd reduction(+ : squares)
            for (int64_t i = 0; i < length; ++i)
                squares += (in[i] - mean) * (in[i] - mean);
            const double factor = 1 / std::sqrt(squares / length + epsilon);
            for (int64_t i = 0; i < length; ++i)
                out[i] = static_cast<T>((in[i] - mean) * factor);
            result.means[lane] = mean;
            result.inverseDeviations[lane] = factor;
        });
    });
    return result;
}

/// (x - mean) * scale + bias, with one of each for every index of axis 1.
Tensor perChannel(const Tensor& x, const Tensor& mean, const Tensor& scale, const Tensor& bias, const Workers& workers)
{
    const int64_t channels = scale.count();
    const int64_t plane = x.rank() > 1 ? splitAt(x.shape(), 1).inner : 1;
    return withFloatType(x.dtype(), [&]<class T>(T) {
        return mapLanes<T>(x, plane, workers,
                           [=, means = mean.values<T>(), scales = scale.values<T>(),
                            biases = bias.values<T>()](int64_t lane, const T* __restrict in, T* __restrict out) {
                               const int64_t channel = lane % channels;
                               for (int64_t i = 0; i < plane; ++i)
                                   out[i] = (in[i] - means[channel]) * scales[channel] + biases[channel];
                           });
    });
}

Data batchNormalization(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "X", 1);
    const bool trains = call.flag("training_mode");
    if (call.integer("spatial", 1) == 0 || (!trains && call.wants(1)))
        throw Unsupported("no kernel for this mode of an old opset");
    const int64_t channels = x.rank() > 1 ? x.shape()[1] : 1;
    const auto parameter = [&](size_t slot) { return call.parameter(slot, channels).reshaped({channels}); };
    Tensor mean = parameter(3);
    Tensor variance = parameter(4);
    if (trains) {
        Shape axes = allAxes(x.rank());
        std::erase(axes, 1);
        mean = reduce(x, axes, Reduction::Mean, call.workers);
        const Tensor centred = subtract(x, mean, call.workers);
        variance =
            reduce(multiply(centred, centred, call.workers), axes, Reduction::Mean, call.workers).reshaped({channels});
        mean = mean.reshaped({channels});
    }
    const Tensor deviation = mapThroughDouble(
        variance, {}, [epsilon = call.attribute<float>("epsilon")](double v) { return std::sqrt(v + epsilon); });
    Data outputs{perChannel(x, mean, divide(parameter(1), deviation), parameter(2), call.workers)};
    if (trains) {
        const double momentum = call.attribute<float>("momentum");
        outputs.emplace_back(add(scaled(parameter(3), momentum), scaled(mean, 1 - momentum)));
        outputs.emplace_back(add(scaled(parameter(4), momentum), scaled(variance, 1 - momentum)));
    }
    return outputs;
}

/// InstanceNormalization is the case of one channel in each group.
Data groupNormalization(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "X", 2);
    const int64_t channels = x.shape()[1];
    const int64_t groups = call.integer("num_groups", channels);
    if (groups < 1 || channels % groups != 0)
        throw Error("{} cannot form {}", counted(channels, "channel"), counted(groups, "group"));
    const auto parameter = [&](size_t slot) {
        if (call.node.is("GroupNormalization") && call.node.opset < 21) // Then there was one for each group.
            return broadcastTo(call.parameter(slot, groups).reshaped({groups, 1}), {groups, channels / groups});
        return call.parameter(slot, channels);
    };
    const Tensor y =
        standardize(x, splitAt(x.shape(), 0).inner / groups, call.attribute<float>("epsilon"), true, call.workers).y;
    return {perChannel(y, zeros(x.dtype(), {channels}), parameter(1), parameter(2), call.workers)};
}

Data layerNormalization(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const int64_t axis = call.axis(x.rank());
    const Standardized standardized =
        standardize(x, elementCount(std::span(x.shape()).subspan(axis)), call.attribute<float>("epsilon"),
                    call.node.is("LayerNormalization"), call.workers);
    Tensor y = multiply(standardized.y, convert(call.input(1), x.dtype()), call.workers);
    if (call.has(2))
        y = add(y, call.input(2), call.workers);
    requireShape(y, "the scaled result", x.shape());
    if (call.node.outputs.size() == 1)
        return {y};
    Shape statistics = x.shape();
    std::fill(statistics.begin() + axis, statistics.end(), 1);
    const DType stash = dtypeFromOnnx(call.integer("stash_type"));
    return {y, convert(Tensor::of(statistics, standardized.means), stash),
            convert(Tensor::of(statistics, standardized.inverseDeviations), stash)};
}

Data localResponseNormalization(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "X", 2);
    const int64_t channels = x.shape()[1];
    const int64_t size = call.integer("size");
    if (size < 1)
        throw Error("size is {}; it must be positive", size);
    const double alpha = call.attribute<float>("alpha");
    const double beta = call.attribute<float>("beta");
    const double bias = call.attribute<float>("bias");
    const Tensor lanes = laneLast(convert(x, DType::Float64), 1, call.workers);
    return {laneBack(mapLanes<double>(lanes, channels, call.workers,
                                      [&](int64_t, const double* in, double* out) {
                                          for (int64_t channel = 0; channel < channels; ++channel) {
                                              double squares = 0;
                                              for (int64_t near = std::max<int64_t>(0, channel - (size - 1) / 2);
                                                   near <= std::min(channels - 1, channel + size / 2); ++near)
                                                  squares += in[near] * in[near];
                                              out[channel] =
                                                  in[channel] / std::pow(bias + alpha / size * squares, beta);
                                          }
                                      }),
                     1, call.workers)};
}

Data lpNormalization(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const auto p = static_cast<double>(call.integer("p"));
    const Tensor powers =
        mapThroughDouble(x, call.workers, [p](double value) { return p == 2 ? value * value : std::abs(value); });
    const Tensor norms =
        mapThroughDouble(reduce(powers, {call.axis(x.rank())}, Reduction::Sum, call.workers), call.workers,
                         [p](double sum) { return sum == 0 ? 1 : std::pow(sum, 1 / p); });
    return {divide(x, norms, call.workers)};
}

} // namespace

void registerNormalization(OpRegistry& registry)
{
    using enum Computes;
    registry.add("BatchNormalization", Floats, batchNormalization);
    registry.add("InstanceNormalization", Floats, groupNormalization);
    registry.add("GroupNormalization", Floats, groupNormalization);
    registry.add("LayerNormalization", Floats, layerNormalization);
    registry.add("RMSNormalization", Floats, layerNormalization);
    registry.add("LRN", Floats, localResponseNormalization);
    registry.add("LpNormalization", Floats, lpNormalization);
}

} // namespace opscope
