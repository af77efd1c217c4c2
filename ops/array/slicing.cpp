#include "ops/families.h"
#include "ops/primitives/composed.h"
#include "ops/primitives/indexing.h"

namespace opscope {
namespace {

Data concat(const OpCall& call)
{
    return {call.device.concatenate(call.allInputs(), normalizeAxis(call.integer("axis", 1), call.input(0).rank()))};
}

Data split(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const int64_t axis = call.axis(x.rank());
    const int64_t parts = std::ssize(call.node.outputs);
    Shape sizes = call.integers("split", 1).value_or(Shape());
    if (sizes.empty()) {
        sizes.assign(parts, (x.shape()[axis] + parts - 1) / parts);
        sizes.back() = x.shape()[axis] - sizes[0] * (parts - 1);
    }
    if (std::ssize(sizes) != parts)
        throw Error("has {} for {}", counted(std::ssize(sizes), "size"), counted(parts, "output"));
    return splitAlong(x, axis, sizes, call.device);
}

Data slice(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const Shape starts = call.integers("starts", 1).value_or(Shape());
    const Shape ends = call.integers("ends", 2).value_or(Shape());
    const Shape axes = normalizeAxes(call.integers("axes", 3).value_or(indicesBelow(std::ssize(starts))), x.rank());
    const Shape steps = call.integers("", 4).value_or(Shape(starts.size(), 1));
    if (ends.size() != starts.size() || axes.size() != starts.size() || steps.size() != starts.size() ||
        std::ranges::contains(steps, 0))
        throw Error("starts, ends, axes and steps must be equally long, and no step 0");

    Shape shape = x.shape();
    Shape strides = stridesOf(shape);
    int64_t offset = 0;
    for (const auto [axis, start, end, writtenStep] : std::views::zip(axes, starts, ends, steps)) {
        const int64_t size = shape[axis];
        if (size == 0)
            continue;
        const int64_t step = std::clamp(writtenStep, -size, size);
        const int64_t last = step > 0 ? size : size - 1;
        const int64_t from = std::clamp<int64_t>(start < 0 ? start + size : start, 0, last);
        const int64_t to = std::clamp<int64_t>(end < 0 ? end + size : end, step > 0 ? 0 : -1, last);
        shape[axis] = std::max<int64_t>(0, (to - from + step - (step > 0 ? 1 : -1)) / step);
        offset += from * strides[axis];
        strides[axis] *= step;
    }
    if (shape == x.shape() && offset == 0)
        return {x};
    return {call.device.copy(x, {shape, strides, offset})};
}

int64_t paddedSource(const std::string& mode, int64_t position, int64_t size)
{
    const auto modulo = [position](int64_t period) { return (position % period + period) % period; };
    if (mode == "edge" || size == 1)
        return std::clamp<int64_t>(position, 0, size - 1);
    if (mode == "wrap")
        return modulo(size);
    if (mode != "reflect")
        throw Error("mode cannot be '{}'", mode);
    return size - 1 - std::abs(modulo(2 * size - 2) - (size - 1));
}

Tensor padAxis(const Tensor& x, int64_t axis, int64_t before, int64_t after, const Tensor& value, const OpCall& call)
{
    constexpr int64_t most = 1L << 31;
    const int64_t size = x.shape()[axis];
    const auto& mode = call.attribute<std::string>("mode");
    if (std::min(before, after) < -size || std::max(before, after) > most ||
        std::min(before, 0L) + std::min(after, 0L) < -size)
        throw Error("cannot pad an axis of {} by {} and {}", size, before, after);
    Tensor kept = sliceAlong(x, axis, std::max(-before, 0L), size + std::min(after, 0L), call.device);
    if (before <= 0 && after <= 0)
        return kept;
    const int64_t keptSize = kept.shape()[axis];
    const auto border = [&](int64_t first, int64_t count) {
        Shape shape = x.shape();
        shape[axis] = std::max(count, 0L);
        requireModestIfEmpty(shape);
        if (mode == "constant")
            return broadcastTo(value, shape, call.device);
        if (keptSize == 0)
            throw Error("cannot pad an empty axis in mode '{}'", mode);
        NewTensor sources(DType::Int64, {shape[axis]});
        for (int64_t i = 0; i < count; ++i)
            sources.data<int64_t>()[i] = paddedSource(mode, first + i, keptSize);
        return call.device.take(kept, axis, sources.values<int64_t>());
    };
    return call.device.concatenate(std::array{border(-before, before), kept, border(keptSize, after)}, axis);
}

Data pad(const OpCall& call)
{
    Tensor x = call.input(0);
    const Shape pads = call.integers("pads", 1).value_or(Shape());
    const Shape axes = normalizeAxes(call.integers("", 3).value_or(indicesBelow(x.rank())), x.rank());
    if (pads.size() != 2 * axes.size())
        throw Error("pads is [{}]; it needs {}", joined(pads), counted(2 * std::ssize(axes), "value"));
    const Tensor value = call.node.sets("value") ? filled(x.dtype(), {}, call.attribute<float>("value"))
                         : call.has(2) && call.input(2).count() > 0 ? soleElement(call.input(2))
                                                                    : zeros(x.dtype(), {});
    for (size_t index = 0; index < axes.size(); ++index)
        x = padAxis(x, axes[index], pads[index], pads[index + axes.size()], value, call);
    return {x};
}

Data reverseSequence(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "input", 2);
    const bool batchFirst = call.integer("batch_axis") == 0;
    const int64_t batch = x.shape()[batchFirst ? 0 : 1];
    const int64_t steps = x.shape()[batchFirst ? 1 : 0];
    requireShape(call.input(1), "sequence_lens", {batch});
    const auto rowOf = [&](int64_t item, int64_t time) {
        return batchFirst ? item * steps + time : time * batch + item;
    };
    Shape rows(batch * steps);
    for (const auto [item, length] : call.input(1).values<int64_t>() | std::views::enumerate) {
        if (length < 0 || length > steps)
            throw Error("a sequence length of {} is outside [0, {}]", length, steps);
        for (int64_t time = 0; time < steps; ++time)
            rows[rowOf(item, time)] = rowOf(item, time < length ? length - 1 - time : time);
    }
    return {call.device.take(x.reshaped({batch * steps, splitAt(x.shape(), 1).inner}), 0, rows).reshaped(x.shape())};
}

} // namespace

void registerSlicing(OpRegistry& registry)
{
    using enum Computes;
    registry.addPortable("Concat", AsGiven, concat);
    registry.addPortable("Split", AsGiven, {{2, split}});
    registry.addPortable("Slice", AsGiven, slice);
    registry.addPortable("Pad", AsGiven, {{2, pad}});
    registry.addPortable("ReverseSequence", AsGiven, reverseSequence);
}

} // namespace opscope
