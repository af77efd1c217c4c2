#include "ops/families.h"
#include "ops/primitives/indexing.h"

namespace opscope {
namespace {

std::span<const Datum> itemsOf(const OpCall& call)
{
    if (call.inputs[0].kind() != DatumKind::Sequence)
        throw Error("expected a sequence, not {}", toString(call.inputs[0]));
    return call.inputs[0].items();
}

Data sequenceInsert(const OpCall& call)
{
    Data items(std::from_range, itemsOf(call));
    const int64_t position = call.has(2) ? toScalar<int64_t>(call.input(2)) : std::ssize(items);
    items.insert(items.begin() +
                     (position == std::ssize(items) ? position : normalizeIndex(position, std::ssize(items))),
                 call.input(1));
    return {Datum::sequence(call.input(1).dtype(), std::move(items))};
}

Data sequenceErase(const OpCall& call)
{
    Data items(std::from_range, itemsOf(call));
    items.erase(items.begin() + normalizeIndex(call.has(1) ? toScalar<int64_t>(call.input(1)) : -1, std::ssize(items)));
    return {Datum::sequence(call.inputs[0].dtype(), std::move(items))};
}

Data sequenceAt(const OpCall& call)
{
    const std::span items = itemsOf(call);
    return {items[normalizeIndex(toScalar<int64_t>(call.input(1)), std::ssize(items))]};
}

Data splitToSequence(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const int64_t axis = call.axis(x.rank());
    Shape sizes = call.integers("", 1).value_or(Shape{1});
    if (!call.has(1) || call.input(1).rank() == 0) {
        const int64_t chunk = std::max<int64_t>(sizes[0], 1);
        sizes.assign(x.shape()[axis] / chunk, chunk);
        if (x.shape()[axis] % chunk != 0)
            sizes.push_back(x.shape()[axis] % chunk);
    }
    Data parts = splitAlong(x, axis, sizes, call.device);
    if (!call.has(1) && !call.flag("keepdims")) {
        Shape shape = x.shape();
        shape.erase(shape.begin() + axis);
        for (Datum& part : parts)
            part = part.tensor().reshaped(shape);
    }
    return {Datum::sequence(x.dtype(), std::move(parts))};
}

Data concatFromSequence(const OpCall& call)
{
    const std::vector parts(std::from_range, itemsOf(call) | std::views::transform(&Datum::tensor));
    if (parts.empty())
        throw Error("the sequence is empty");
    return {call.flag("new_axis") ? stack(parts, call.integer("axis"))
                                  : concatenate(parts, call.axis(parts[0].rank()), call.workers)};
}

/// Since opset 18, a plain tensor or sequence counts as an optional that holds it.
Datum contentOf(const OpCall& call)
{
    if (!call.has(0) || call.inputs[0].kind() != DatumKind::Optional)
        return call.has(0) ? call.inputs[0] : Datum();
    return call.inputs[0].items().empty() ? Datum() : call.inputs[0].items()[0];
}

Data optionalGetElement(const OpCall& call)
{
    if (contentOf(call).isAbsent())
        throw Error("the optional is empty");
    return {contentOf(call)};
}

} // namespace

void registerSequences(OpRegistry& registry)
{
    using enum Computes;
    registry.add("SequenceEmpty", AsGiven, [](const OpCall& call) -> Data {
        return {Datum::sequence(dtypeFromOnnx(call.integer("dtype", 1)), {})};
    });
    registry.add("SequenceConstruct", AsGiven,
                 [](const OpCall& call) -> Data { return {Datum::sequence(call.input(0).dtype(), call.inputs)}; });
    registry.add("SequenceLength", AsGiven,
                 [](const OpCall& call) -> Data { return {Tensor::scalar(std::ssize(itemsOf(call)))}; });
    registry.add("SequenceInsert", AsGiven, sequenceInsert);
    registry.add("SequenceErase", AsGiven, sequenceErase);
    registry.add("SequenceAt", AsGiven, sequenceAt);
    registry.add("SplitToSequence", AsGiven, splitToSequence);
    registry.add("ConcatFromSequence", AsGiven, concatFromSequence);
    registry.add("Optional", AsGiven, [](const OpCall& call) -> Data {
        return {Datum::optional(contentOf(call).dtype(), contentOf(call))};
    });
    registry.add("OptionalHasElement", AsGiven,
                 [](const OpCall& call) -> Data { return {Tensor::scalar(!contentOf(call).isAbsent())}; });
    registry.add("OptionalGetElement", AsGiven, optionalGetElement);
}

} // namespace opscope
