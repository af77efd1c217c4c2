// Operators that read a plane between its elements.

#include "core/semantics/window.h"
#include "ops/families.h"
#include "ops/primitives/composed.h"
#include "ops/primitives/indexing.h"
#include "ops/primitives/probe.h"

namespace opscope {
namespace {

Shape planeOf(const Tensor& x)
{
    return {x.shape().begin() + 2, x.shape().end()};
}

Data gridSample(const OpCall& call)
{
    const Tensor x = convert(call.input(0), DType::Float64);
    const Tensor grid = convert(call.input(1), DType::Float64);
    requireRank(x, "X", 3);
    const Shape plane = planeOf(x);
    if (grid.rank() != x.rank() || grid.shape()[0] != x.shape()[0] || grid.shape().back() != std::ssize(plane))
        throw Error("a grid of shape {} does not fit an input of shape {}", toString(grid.shape()),
                    toString(x.shape()));
    if (plane.size() > 3)
        throw Unsupported("no kernel for more than 3 spatial axes");
    const auto mode = call.choice("mode", {"linear", "bilinear", "nearest", "cubic", "bicubic"});
    const auto padding = call.choice("padding_mode", {"zeros", "border", "reflection"});
    const bool aligns = call.flag("align_corners");
    const int64_t channels = x.shape()[1];
    const int64_t points = splitAt(grid.shape(), 1, grid.rank() - 2).size;
    Shape shape{x.shape()[0], channels};
    shape.append_range(std::span(grid.shape()).subspan(1, plane.size()));
    NewTensor y(DType::Float64, shape);
    call.workers.forRanges(shape[0] * points, Workers::grainFor(8 * channels), [&](int64_t begin, int64_t end) {
        Probe probe(plane,
                    mode == "nearest"         ? 0
                    : mode.ends_with("cubic") ? 2
                                              : 1,
                    padding == "zeros"    ? Outside::Zeros
                    : padding == "border" ? Outside::Border
                                          : Outside::Reflection,
                    aligns);
        std::vector<double> point(plane.size());
        const int64_t planeSize = elementCount(plane);
        for (int64_t index = begin; index < end; ++index) {
            for (size_t axis = 0; axis < plane.size(); ++axis) {
                const double share =
                    (grid.values<double>()[(index + 1) * plane.size() - 1 - axis] + 1) / 2; // The grid has x first.
                point[axis] = aligns ? share * (plane[axis] - 1) : share * plane[axis] - 0.5;
            }
            probe.moveTo(point);
            for (int64_t channel = index / points * channels; channel < (index / points + 1) * channels; ++channel)
                y.data<double>()[channel * points + index % points] =
                    probe.read(x.values<double>().data() + channel * planeSize);
        }
    });
    return {y};
}

/// Unfolds the input at the shifted taps, and then multiplies as any convolution does.
Data deformConv(const OpCall& call)
{
    const Tensor x = convert(call.input(0), DType::Float64);
    const Tensor weight = convert(call.input(1), DType::Float64);
    checkConvWeight(call.node, x, weight);
    const Window window(call.node, x.shape(), planeOf(weight));
    const Shape outputPlane = window.sizes(&WindowAxis::output);
    const auto [batch, channels, rank] = std::array{x.shape()[0], x.shape()[1], x.rank() - 2};
    const auto [taps, points, planeSize] =
        std::array{elementCount(planeOf(weight)), elementCount(outputPlane), elementCount(planeOf(x))};
    const int64_t offsetGroups = call.integer("offset_group");
    if (offsetGroups < 1 || channels % offsetGroups != 0)
        throw Error("{} cannot form {}", counted(channels, "channel"), counted(offsetGroups, "offset group"));
    requireShape(call.input(2), "offset", window.outputShape(batch, offsetGroups * taps * rank));
    const std::vector<double> offsets = toVector<double>(call.input(2));
    const int64_t probes = batch * offsetGroups * taps * points;
    const std::vector<double> mask =
        call.has(4) ? toVector<double>(call.parameter(4, probes)) : std::vector<double>(probes, 1);

    const int64_t groups = call.integer("group");
    NewTensor unfolded(DType::Float64, {batch, groups, channels / groups * taps, points});
    Probe probe(planeOf(x), 1, Outside::Zeros);
    std::vector<double> point(rank);
    for (int64_t index = 0; index < probes; ++index) {
        const auto [row, position] = std::div(index, points);
        const Shape at = coordinatesOf(position, outputPlane);
        const Shape tap = coordinatesOf(row % taps, planeOf(weight));
        for (int64_t axis = 0; axis < rank; ++axis)
            point[axis] =
                window.axes[axis].source(at[axis], tap[axis]) + offsets[(row * rank + axis) * points + position];
        probe.moveTo(point);
        for (int64_t plane = row / taps * (channels / offsetGroups);
             plane < (row / taps + 1) * (channels / offsetGroups); ++plane)
            unfolded.data<double>()[(plane * taps + row % taps) * points + position] =
                mask[index] * probe.read(x.values<double>().data() + plane * planeSize);
    }
    const int64_t outputs = weight.shape()[0];
    const Tensor y =
        matMul(weight.reshaped({groups, outputs / groups, channels / groups * taps}), unfolded, call.device)
            .reshaped(window.outputShape(batch, outputs));
    return {call.has(3) ? add(y, convert(call.input(3), y.dtype()).reshaped(alongAxis(outputs, 1, y.rank()))) : y};
}

} // namespace

void registerSampling(OpRegistry& registry)
{
    registry.add("GridSample", Computes::Floats, gridSample);
    registry.add("DeformConv", Computes::Floats, deformConv);
}

} // namespace opscope
