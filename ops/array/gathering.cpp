#include "core/tensor/size_limit.h"
#include "ops/families.h"
#include "ops/host/elementwise.h"
#include "ops/primitives/indexing.h"

namespace opscope {
namespace {

Data gather(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const int64_t axis = call.axis(x.rank());
    Shape shape = x.shape();
    shape.insert_range(shape.erase(shape.begin() + axis), call.input(1).shape());
    return {call.device.take(x, axis, toVector<int64_t>(call.input(1))).reshaped(shape)};
}

Data gatherElements(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const auto offsets = elementOffsets(x.shape(), call.input(1), call.axis(x.rank()));
    return {call.device.take(x.reshaped({x.count()}), 0, offsets).reshaped(call.input(1).shape())};
}

Data gatherSlices(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const Tensor& indices = call.input(1);
    const auto numbers = sliceNumbers(x.shape(), indices, call.integer("batch_dims"));
    const int64_t indexed = call.integer("batch_dims") + indices.shape().back();
    const AxisSplit split = splitAt(x.shape(), 0, indexed);
    Shape shape(indices.shape().begin(), indices.shape().end() - 1);
    shape.append_range(x.shape() | std::views::drop(indexed));
    return {call.device.take(x.reshaped({split.size, split.inner}), 0, numbers).reshaped(shape)};
}

Shape positionsOfTrue(const Tensor& flags)
{
    Shape positions;
    const Tensor truths = convert(flags, DType::Bool);
    for (const auto [position, truth] : truths.values<bool>() | std::views::enumerate) {
        if (truth)
            positions.push_back(position);
    }
    return positions;
}

Data compress(const OpCall& call)
{
    const Tensor x = call.node.sets("axis") ? call.input(0) : call.input(0).reshaped({call.input(0).count()});
    return {call.device.take(x, call.axis(x.rank()), positionsOfTrue(call.input(1)))};
}

Data nonZero(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const Shape positions = positionsOfTrue(x);
    Shape coordinates;
    for (const int64_t position : positions)
        coordinates.append_range(coordinatesOf(position, x.shape()));
    return {transpose(Tensor::of({std::ssize(positions), x.rank()}, coordinates), {1, 0})};
}

Data oneHot(const OpCall& call)
{
    const auto depth = toScalar<int64_t>(call.input(1));
    const int64_t axis = call.axis(call.input(0).rank() + 1);
    requireShape(call.input(2), "values", {2});
    if (depth < 1 || depth > 1 << 28)
        throw Error("depth cannot be {}", depth);
    SizeLimit::require(call.input(2).dtype(), {call.input(0).count(), depth});
    const Tensor indices = stack({convert(call.input(0), DType::Int64)}, axis);
    const Tensor classes = Tensor::of(alongAxis(depth, axis, indices.rank()), indicesBelow(depth));
    const Tensor hot =
        combineElements<int64_t>(indices, classes, call.workers, [depth](int64_t index, int64_t position) {
            return index == position || index == position - depth;
        });
    return {call.device.select(hot, sliceAlong(call.input(2), 0, 1, 2), sliceAlong(call.input(2), 0, 0, 1))};
}

} // namespace

void registerGathering(OpRegistry& registry)
{
    using enum Computes;
    registry.addPortable("Gather", AsGiven, gather);
    registry.addPortable("GatherElements", AsGiven, gatherElements);
    registry.addPortable("GatherND", AsGiven, gatherSlices);
    registry.addPortable("Compress", AsGiven, compress);
    registry.add("NonZero", AsGiven, nonZero);
    registry.add("OneHot", AsGiven, oneHot);
}

} // namespace opscope
