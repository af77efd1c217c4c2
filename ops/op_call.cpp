#include "ops/op_call.h"

namespace opscope {

const Tensor& OpCall::input(size_t slot) const
{
    if (!has(slot))
        throw Error("input {} is missing", slot);
    return inputs[slot].tensor();
}

Tensor OpCall::parameter(size_t slot, int64_t count) const
{
    if (input(slot).count() != count)
        throw Error("input {} has shape {}; it needs {}", Schema::at(node.schema->inputs, slot)->name,
                    toString(input(slot).shape()), counted(count, "element"));
    return device.convert(input(slot), input(0).dtype());
}

std::vector<Tensor> OpCall::allInputs() const
{
    std::vector<Tensor> tensors{input(0)};
    for (size_t slot = 1; slot < inputs.size(); ++slot)
        tensors.push_back(input(slot));
    return tensors;
}

void OpCall::requireHost(std::string_view feature) const
{
    if (!device.isHost())
        throw Unsupported("no kernel for {}", feature);
}

std::string_view OpCall::choice(std::string_view name, std::initializer_list<std::string_view> choices) const
{
    const auto chosen = node.attributeOr(name, std::string(*choices.begin()));
    const auto* found = std::ranges::find(choices, chosen);
    if (found == choices.end())
        throw Error("{} cannot be '{}'; it is one of {}", name, chosen, joined(choices));
    return *found;
}

std::optional<Shape> OpCall::integers(std::string_view attributeName, size_t slot) const
{
    if (node.findAttribute(attributeName))
        return attribute<Shape>(attributeName);
    return has(slot) ? std::optional(toVector<int64_t>(input(slot))) : std::nullopt;
}

double OpCall::number(std::string_view attributeName, size_t slot, double otherwise) const
{
    if (node.findAttribute(attributeName))
        return attribute<float>(attributeName);
    return has(slot) ? toScalar<double>(input(slot)) : otherwise;
}

Shape normalizeAxes(Shape axes, int64_t rank)
{
    for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
        *axis = normalizeAxis(*axis, rank);
        if (std::find(axes.begin(), axis, *axis) != axis)
            throw Error("axis {} is listed twice", *axis);
    }
    return axes;
}

void requireModestIfEmpty(const Shape& shape)
{
    constexpr int64_t most = 1 << 24;
    if (!std::ranges::contains(shape, 0))
        return;
    Shape others = shape;
    std::erase(others, 0);
    if (elementCount(others) > most)
        throw Unsupported("a tensor of shape {} is empty, yet its other axes span more than {} elements",
                          toString(shape), withSeparators(most));
}

void requireRank(const Tensor& tensor, std::string_view name, int64_t least, int64_t most)
{
    if (tensor.rank() < least || tensor.rank() > most)
        throw Error("{} has shape {}; it needs {}{} axes", name, toString(tensor.shape()),
                    least == most           ? ""
                    : tensor.rank() < least ? "at least "
                                            : "at most ",
                    tensor.rank() < least ? least : most);
}

void requireShape(const Tensor& tensor, std::string_view name, const Shape& shape)
{
    if (tensor.shape() != shape)
        throw Error("{} has shape {}; it needs {}", name, toString(tensor.shape()), toString(shape));
}

Tensor widened(const Tensor& tensor, const Device& device)
{
    if (isFloat(tensor.dtype()))
        return tensor.dtype() == DType::Float64 ? tensor : device.convert(tensor, DType::Float32);
    if (tensor.dtype() == DType::UInt64 &&
        std::ranges::any_of(tensor.values<int64_t>(), [](int64_t bits) { return bits < 0; }))
        throw Unsupported("no kernel for uint64 values of 2^63 or more");
    return isInteger(tensor.dtype()) ? device.convert(tensor, DType::Int64) : tensor;
}

Tensor filled(DType dtype, const Shape& shape, double value)
{
    return broadcastTo(convert(Tensor::scalar(value), dtype), shape);
}

} // namespace opscope
