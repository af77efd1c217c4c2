#include "ops/primitives/composed.h"

namespace opscope {

Tensor transpose(const Tensor& x, const Shape& order, const Device& device)
{
    return device.copy(x, transposedView(x.shape(), order));
}

Tensor broadcastTo(const Tensor& x, const Shape& shape, const Device& device)
{
    return x.shape() == shape && device.isHost() ? x : device.copy(x, {shape, broadcastStrides(x.shape(), shape)});
}

Tensor laneLast(const Tensor& x, int64_t axis, const Device& device)
{
    Shape order = indicesBelow(x.rank());
    std::rotate(order.begin() + axis, order.begin() + axis + 1, order.end());
    return axis == x.rank() - 1 ? x : transpose(x, order, device);
}

Tensor laneBack(const Tensor& x, int64_t axis, const Device& device)
{
    Shape order = indicesBelow(x.rank());
    std::rotate(order.begin() + axis, order.end() - 1, order.end());
    return axis == x.rank() - 1 ? x : transpose(x, order, device);
}

Tensor add(const Tensor& a, const Tensor& b, const Device& device)
{
    return device.combine(Binary::Add, a, b);
}

Tensor subtract(const Tensor& a, const Tensor& b, const Device& device)
{
    return device.combine(Binary::Sub, a, b);
}

Tensor multiply(const Tensor& a, const Tensor& b, const Device& device)
{
    return device.combine(Binary::Mul, a, b);
}

Tensor divide(const Tensor& a, const Tensor& b, const Device& device)
{
    return device.combine(Binary::Div, a, checkedDivisor(b));
}

Tensor scaled(const Tensor& x, double factor, const Device& device)
{
    return factor == 1 ? x : multiply(x, filled(x.dtype(), {}, factor), device);
}

Tensor squared(const Tensor& x, const Device& device)
{
    return device.combine(Binary::Pow, x, filled(x.dtype(), {}, 2));
}

Tensor checkedDivisor(const Tensor& divisor)
{
    if (divisor.dtype() == DType::Int64 && std::ranges::contains(divisor.values<int64_t>(), 0))
        throw Error("divides an integer by zero");
    return divisor;
}

Tensor reduce(const Tensor& x, Shape axes, Binary function, const Device& device)
{
    if (axes.empty())
        return x;
    std::ranges::sort(axes);
    Shape shape = x.shape();
    for (const int64_t axis : axes)
        shape[axis] = 1;

    Tensor source = x;
    int64_t firstAxis = axes.front();
    if (axes.back() - axes.front() + 1 != std::ssize(axes)) {
        Shape order = indicesBelow(x.rank());
        std::ranges::stable_partition(order, [&](int64_t axis) { return !std::ranges::contains(axes, axis); });
        source = transpose(x, order, device);
        firstAxis = x.rank() - std::ssize(axes);
    }
    return device.fold(function, source, splitAt(source.shape(), firstAxis, std::ssize(axes))).reshaped(shape);
}

Tensor meanOver(const Tensor& x, const Shape& axes, const Device& device)
{
    double terms = 1;
    for (const int64_t axis : axes)
        terms *= static_cast<double>(x.shape()[axis]);
    return divide(reduce(x, axes, Binary::Add, device), filled(x.dtype(), {}, terms), device);
}

Tensor matMul(const Tensor& a, const Tensor& b, const Device& device, bool transposeB, double factor)
{
    if (a.rank() == 0 || b.rank() == 0 || a.shape().back() != b.shape().end()[b.rank() == 1 || transposeB ? -1 : -2])
        throw Error("cannot multiply {} by {}{}", toString(a.shape()), toString(b.shape()),
                    transposeB ? " transposed" : "");
    const int64_t depth = a.shape().back();
    const int64_t columns = b.rank() == 1 ? 1 : b.shape().end()[transposeB ? -2 : -1];
    // Against a single matrix, all of a's batch is one tall matrix.
    const int64_t rowAxes = b.rank() <= 2 ? a.rank() - 1 : std::min<int64_t>(a.rank() - 1, 1);
    const Shape batchA(a.shape().begin(), a.shape().end() - 1 - rowAxes);
    const Shape batchB(b.shape().begin(), b.shape().end() - std::min<int64_t>(b.rank(), 2));
    const Shape rowShape(a.shape().end() - 1 - rowAxes, a.shape().end() - 1);
    const Shape batch = broadcastShape(batchA, batchB);

    Shape shape = batch;
    shape.append_range(rowShape);
    if (b.rank() > 1)
        shape.push_back(columns);
    return device.multiply({batch, broadcastStrides(batchA, batch), broadcastStrides(batchB, batch),
                            elementCount(rowShape), depth, columns, transposeB, factor, shape},
                           a, b);
}

void checkConvWeight(const Node& node, const Tensor& x, const Tensor& weight)
{
    requireRank(x, "X", 3);
    requireRank(weight, "W", x.rank(), x.rank());
    const int64_t groups = node.attribute<int64_t>("group");
    if (groups < 1 || x.shape()[1] % groups != 0 || x.shape()[1] / groups != weight.shape()[1] ||
        weight.shape()[0] % groups != 0)
        throw Error("a weight of shape {} in {} does not fit an input of shape {}", toString(weight.shape()),
                    counted(groups, "group"), toString(x.shape()));
    const Shape kernel(weight.shape().begin() + 2, weight.shape().end());
    if (node.attributeOr("kernel_shape", kernel) != kernel)
        throw Error("kernel_shape differs from the weight's, {}", toString(kernel));
}

Tensor convolve(const Node& node, const Tensor& x, const Tensor& weight, const Tensor& bias, const Device& device)
{
    checkConvWeight(node, x, weight);
    requireShape(bias, "B", {weight.shape()[0]});
    const Window window(node, x.shape(), Shape(weight.shape().begin() + 2, weight.shape().end()));
    return device.convolve(window, node.attribute<int64_t>("group"), x, weight, bias);
}

} // namespace opscope
