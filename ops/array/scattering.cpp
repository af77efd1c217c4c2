#include "ops/families.h"
#include "ops/primitives/indexing.h"

namespace opscope {
namespace {

/// The plain scatter as a gather, in which no two writes can race.
Tensor overwrite(const Tensor& data, const Tensor& updates, const Shape& targets, int64_t sliceSize,
                 const Device& device)
{
    if (data.count() == 0)
        return data;
    const int64_t slices = data.count() / sliceSize;
    Shape sources = indicesBelow(slices);
    for (const auto [update, target] : targets | std::views::enumerate)
        sources[target] = slices + update;
    const Tensor both = device.concatenate(
        std::array{data.reshaped({slices, sliceSize}), updates.reshaped({std::ssize(targets), sliceSize})}, 0);
    return device.take(both, 0, sources).reshaped(data.shape());
}

/// Writes slice k of `updates` over slice `targets[k]` of `data`, or merges the two as `reduction` says.
Data scatter(const OpCall& call, const Tensor& updates, const Shape& targets, int64_t sliceSize)
{
    const Tensor& data = call.input(0);
    if (updates.count() != std::ssize(targets) * sliceSize)
        throw Error("updates of shape {} do not fit the indices", toString(updates.shape()));
    const auto merge = [&]<class T>(std::type_identity<T>, auto function) -> Tensor {
        NewTensor result(data.dtype(), data.shape());
        T* out = result.data<T>();
        std::ranges::copy(data.values<T>(), out);
        const T* in = updates.values<T>().data();
        for (const int64_t target : targets) {
            for (int64_t i = target * sliceSize; i < (target + 1) * sliceSize; ++i)
                out[i] = function(out[i], *in++);
        }
        return result;
    };

    const auto reduction = call.node.attributeOr<std::string>("reduction", "none");
    if (reduction == "none" && !call.device.isHost())
        return {overwrite(data, updates, targets, sliceSize, call.device)};
    if (reduction == "none") {
        Tensor result;
        withCopyableType(data.dtype(), [&](auto type) {
            result = merge(type, [](const auto&, const auto& update) { return update; });
        });
        return {result};
    }
    const std::map<std::string, Binary> functions{
        {"add", Binary::Add}, {"mul", Binary::Mul}, {"max", Binary::Max}, {"min", Binary::Min}};
    if (!functions.contains(reduction))
        throw Error("reduction cannot be '{}'", reduction);
    call.requireHost("a reduction");
    return {withRealType(data.dtype(), [&]<class T>(T) {
        return merge(std::type_identity<T>(), [function = functions.at(reduction)](T old, T update) {
            return applyFunction(function, old, update);
        });
    })};
}

Data scatterElements(const OpCall& call)
{
    return scatter(call, call.input(2),
                   elementOffsets(call.input(0).shape(), call.input(1), call.axis(call.input(0).rank())), 1);
}

Data scatterSlices(const OpCall& call)
{
    const Shape& shape = call.input(0).shape();
    const Shape targets = sliceNumbers(shape, call.input(1), 0);
    return scatter(call, call.input(2), targets, splitAt(shape, 0, call.input(1).shape().back()).inner);
}

/// Writes each batch item's new keys or values into its cache.
Data scatterIntoCache(const OpCall& call)
{
    const Tensor& cache = call.input(0);
    const int64_t axis = call.axis(cache.rank());
    requireRank(call.input(1), "update", cache.rank(), cache.rank());
    const AxisSplit split = splitAt(cache.shape(), axis);
    const Shape starts = call.integers("", 2).value_or(Shape(cache.shape()[0]));
    if (axis == 0 || split.size == 0 || std::ssize(starts) != cache.shape()[0])
        throw Error("needs a sequence axis after the batch, and one write index for each item");
    const bool wraps = call.choice("mode", {"linear", "circular"}) == "circular";
    Shape targets;
    for (int64_t outer = 0; outer < split.outer; ++outer) {
        const int64_t start = starts[outer / (split.outer / std::ssize(starts))];
        for (int64_t step = 0; step < call.input(1).shape()[axis]; ++step)
            targets.push_back(
                outer * split.size +
                normalizeIndex(wraps ? (start % split.size + step) % split.size : start + step, split.size));
    }
    return scatter(call, call.input(1), targets, split.inner);
}

} // namespace

void registerScattering(OpRegistry& registry)
{
    registry.addPortable("Scatter", Computes::Reals, scatterElements);
    registry.addPortable("ScatterElements", Computes::Reals, scatterElements);
    registry.addPortable("ScatterND", Computes::Reals, scatterSlices);
    registry.addPortable("TensorScatter", Computes::AsGiven, scatterIntoCache);
}

} // namespace opscope
