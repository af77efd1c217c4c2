#include "ops/families.h"
#include "ops/primitives/convolve.h"
#include "ops/primitives/matrix_product.h"
#include "ops/primitives/unfolding.h"

namespace opscope {
namespace {

Tensor biasOf(const OpCall& call, int64_t channels)
{
    return call.has(2) ? call.parameter(2, channels).reshaped({channels}) : zeros(call.input(0).dtype(), {channels});
}

Data conv(const OpCall& call)
{
    requireRank(call.input(1), "W", 3);
    return {convolve(call.node, call.input(0), call.input(1), biasOf(call, call.input(1).shape()[0]), call.workers)};
}

/// Adds each plane's unfolded rows back into an image, on top of its channel's bias.
Tensor fold(const Tensor& rows, const Window& window, int64_t batch, const Tensor& bias, const Workers& workers)
{
    const Unfolding unfolding(window.axes, 0, elementCount(window.sizes(&WindowAxis::output)));
    const int64_t planeSize = elementCount(window.sizes(&WindowAxis::input));
    const int64_t rowsSize = std::ssize(unfolding.taps()) * unfolding.positions();
    Shape shape{batch, bias.count()};
    shape.append_range(window.sizes(&WindowAxis::input));
    NewTensor image(rows.dtype(), shape);
    withFloatType(rows.dtype(), [&]<class T>(T) {
        workers.forRanges(batch * bias.count(), Workers::grainFor(rowsSize), [&](int64_t begin, int64_t end) {
            for (int64_t plane = begin; plane < end; ++plane) {
                T* out = image.data<T>() + plane * planeSize;
                std::fill_n(out, planeSize, bias.values<T>()[plane % bias.count()]);
                unfolding.scatter(rows.values<T>().data() + plane * rowsSize, out);
            }
        });
    });
    return image;
}

Data convTranspose(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const Tensor& weight = call.input(1);
    requireRank(x, "X", 3);
    requireRank(weight, "W", x.rank(), x.rank());
    const int64_t groups = call.integer("group");
    const int64_t channels = x.shape()[1];
    if (groups < 1 || channels % groups != 0 || weight.shape()[0] != channels)
        throw Error("a weight of shape {} in {} does not fit an input of shape {}", toString(weight.shape()),
                    counted(groups, "group"), toString(x.shape()));
    const Window window =
        Window::transposed(call.node, x.shape(), Shape(weight.shape().begin() + 2, weight.shape().end()));
    const Tensor filters = transpose(weight.reshaped({groups, channels / groups, splitAt(weight.shape(), 0).inner}),
                                     {0, 2, 1}, call.workers);
    const Tensor rows = matMul(
        filters, x.reshaped({x.shape()[0], groups, channels / groups, splitAt(x.shape(), 1).inner}), call.workers);
    return {fold(rows, window, x.shape()[0], biasOf(call, weight.shape()[1] * groups), call.workers)};
}

Data columnsToImage(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "input", 3, 3);
    Shape image{1, 1};
    image.append_range(toVector<int64_t>(call.input(1)));
    const Shape block = toVector<int64_t>(call.input(2));
    const Window window(call.node, image, block);
    const int64_t channels = x.shape()[1] / elementCount(block);
    requireShape(x, "input",
                 {x.shape()[0], channels * elementCount(block), elementCount(window.sizes(&WindowAxis::output))});
    return {fold(x, window, x.shape()[0], zeros(x.dtype(), {channels}), call.workers)};
}

} // namespace

void registerConvolution(OpRegistry& registry)
{
    registry.add("Conv", Computes::Floats, conv);
    registry.add("ConvTranspose", Computes::Floats, convTranspose);
    registry.add("Col2Im", Computes::Floats, columnsToImage);
}

} // namespace opscope
