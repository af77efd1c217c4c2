#include "ops/families.h"
#include "ops/host/lanes.h"
#include "ops/primitives/composed.h"
#include "ops/primitives/indexing.h"

#include <cmath>

namespace opscope {
namespace {

/// The elements that share an index of axis 1 and lie together.
int64_t planeOf(const Tensor& x)
{
    return x.rank() > 1 ? splitAt(x.shape(), 1).inner : 1;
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
    const Device& device = call.device;
    if (trains) {
        Shape axes = indicesBelow(x.rank());
        std::erase(axes, 1);
        mean = meanOver(x, axes, device);
        variance = meanOver(squared(subtract(x, mean, device), device), axes, device).reshaped({channels});
        mean = mean.reshaped({channels});
    }
    const Tensor deviation =
        device.map(Unary::Sqrt, add(variance, filled(x.dtype(), {}, call.attribute<float>("epsilon")), device));
    Data outputs{device.rescale(x, planeOf(x), mean, divide(parameter(1), deviation, device), parameter(2))};
    if (trains) {
        const double momentum = call.attribute<float>("momentum");
        for (const auto& [running, current] : {std::pair(parameter(3), mean), {parameter(4), variance}})
            outputs.emplace_back(add(scaled(running, momentum, device), scaled(current, 1 - momentum, device), device));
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
            return broadcastTo(call.parameter(slot, groups).reshaped({groups, 1}), {groups, channels / groups},
                               call.device);
        return call.parameter(slot, channels);
    };
    const Tensor y =
        call.device.standardize(x, splitAt(x.shape(), 0).inner / groups, call.attribute<float>("epsilon"), true).y;
    return {call.device.rescale(y, planeOf(y), zeros(x.dtype(), {channels}), parameter(1), parameter(2))};
}

Data layerNormalization(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const int64_t axis = call.axis(x.rank());
    const Standardized standardized =
        call.device.standardize(x, elementCount(std::span(x.shape()).subspan(axis)), call.attribute<float>("epsilon"),
                                call.node.is("LayerNormalization"));
    Tensor y = multiply(standardized.y, call.device.convert(call.input(1), x.dtype()), call.device);
    if (call.has(2))
        y = add(y, call.input(2), call.device);
    requireShape(y, "the scaled result", x.shape());
    if (call.node.outputs.size() == 1)
        return {y};
    Shape statistics = x.shape();
    std::fill(statistics.begin() + axis, statistics.end(), 1);
    const DType stash = dtypeFromOnnx(call.integer("stash_type"));
    return {y, call.device.convert(standardized.means.reshaped(statistics), stash),
            call.device.convert(standardized.inverseDeviations.reshaped(statistics), stash)};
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
    const Tensor lanes = laneLast(convert(x, DType::Float64), 1, call.device);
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
                     1, call.device)};
}

Data lpNormalization(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const Device& device = call.device;
    const bool isEuclidean = call.integer("p") == 2;
    if (!isEuclidean && call.integer("p") != 1)
        throw Error("p must be 1 or 2");
    const Tensor sums = reduce(isEuclidean ? squared(x, device) : device.map(Unary::Abs, x), {call.axis(x.rank())},
                               Binary::Add, device);
    const Tensor norms = isEuclidean ? device.map(Unary::Sqrt, sums) : sums;
    const Tensor isZero = device.combine(Binary::Equal, norms, zeros(x.dtype(), {}));
    return {divide(x, device.select(isZero, filled(x.dtype(), {}, 1), norms), device)};
}

} // namespace

void registerNormalization(OpRegistry& registry)
{
    using enum Computes;
    registry.addPortable("BatchNormalization", Floats, batchNormalization);
    registry.addPortable("InstanceNormalization", Floats, groupNormalization);
    registry.addPortable("GroupNormalization", Floats, groupNormalization);
    registry.addPortable("LayerNormalization", Floats, layerNormalization);
    registry.addPortable("RMSNormalization", Floats, layerNormalization);
    registry.add("LRN", Floats, localResponseNormalization);
    registry.addPortable("LpNormalization", Floats, lpNormalization);
}

} // namespace opscope
