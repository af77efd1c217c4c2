#include "backends/cuda/plugin/cuda_device.h"

#include "backends/cuda/plugin/runtime.h"
#include "core/execution/backend.h"
#include "core/tensor/convert.h"

namespace opscope {
namespace {

DType commonHeld(const GpuTensor& a, const GpuTensor& b)
{
    return a.held() == b.held() ? a.held() : a.dtype();
}

Walk broadcastWalk(const Shape& shape, std::initializer_list<Tensor> operands)
{
    std::vector<Shape> strides;
    for (const Tensor& operand : operands)
        strides.push_back(broadcastStrides(operand.shape(), shape));
    return walkOver(shape, strides);
}

GpuTensor zeroed(DType dtype, const Shape& shape, DType held)
{
    GpuTensor y(dtype, shape, held);
    kernels::copy(y.elements(), GpuTensor(zeros(held, {})).elements(), walkOver({y.count()}, {{0}, {1}}));
    return y;
}

/// `x` moved by `shifts` along its spatial axes, within a tensor of `shape`. What it does not cover is zero.
GpuTensor reframed(const GpuTensor& x, const Shape& shifts, const Shape& shape)
{
    if (shape == x.shape() && std::ranges::count(shifts, 0) == std::ssize(shifts))
        return x;
    GpuTensor y = zeroed(x.dtype(), shape, x.held());
    const std::vector strides{stridesOf(x.shape()), stridesOf(shape)};
    Shape shared = shape;
    int64_t from = 0;
    int64_t to = 0;
    for (size_t axis = 2; axis < shape.size(); ++axis) {
        const int64_t shift = shifts[axis - 2];
        shared[axis] = std::max(0L, std::min(shape[axis], x.shape()[axis] + shift) - std::max(shift, 0L));
        from += std::max(-shift, 0L) * strides[0][axis];
        to += std::max(shift, 0L) * strides[1][axis];
    }
    kernels::copy(y.elements(to), x.elements(from), walkOver(shared, strides));
    return y;
}

Shape imageShape(int64_t batch, int64_t channels, const Dnn::Axes& axes)
{
    Shape shape{batch, channels};
    shape.append_range(axes | std::views::transform(&WindowAxis::input));
    return shape;
}

/// In place.
GpuTensor withBias(GpuTensor y, const Tensor& bias)
{
    if (!GpuTensor::isOne(bias) && bias == zeros(bias.dtype(), bias.shape()))
        return y;
    Shape strides(y.rank());
    strides[1] = 1;
    kernels::combine(Binary::Add, y.elements(), y.elements(), GpuTensor(bias).elements(),
                     walkOver(y.shape(), {stridesOf(y.shape()), strides}));
    return y;
}

} // namespace

Tensor CudaDevice::convert(const Tensor& x, DType to) const
{
    if (x.dtype() == to)
        return x;
    const GpuTensor source(x);
    const bool staysHalf =
        m_arithmetic == Arithmetic::Float16 && source.held() == DType::Float16 && to == DType::Float32;
    return (staysHalf ? source : source.heldAs(to)).relabelled(to);
}

Tensor CudaDevice::copy(const Tensor& x, const StridedView& view) const
{
    const GpuTensor source(x);
    GpuTensor y(x.dtype(), view.shape, source.held());
    kernels::copy(y.elements(), source.elements(view.offset),
                  walkOver(view.shape, {view.strides, stridesOf(view.shape)}));
    return y;
}

Tensor CudaDevice::take(const Tensor& x, int64_t axis, std::span<const int64_t> indices) const
{
    const GpuTensor source(x);
    GpuTensor y(x.dtype(), takenShape(x.shape(), axis, indices), source.held());
    kernels::take(y.elements(), source.elements(), splitAt(x.shape(), axis), Buffer(indices).as<int64_t>(),
                  std::ssize(indices));
    return y;
}

Tensor CudaDevice::concatenate(std::span<const Tensor> parts, int64_t axis) const
{
    const std::vector<GpuTensor> sources(std::from_range, parts);
    const bool areAlike = std::ranges::count(sources, sources[0].held(), &GpuTensor::held) == std::ssize(sources);
    GpuTensor y(parts[0].dtype(), joinedShape(parts, axis), areAlike ? sources[0].held() : parts[0].dtype());
    const Shape strides = stridesOf(y.shape());
    int64_t start = 0;
    for (const GpuTensor& part : sources) {
        kernels::copy(y.elements(start * strides[axis]), part.elements(),
                      walkOver(part.shape(), {stridesOf(part.shape()), strides}));
        start += part.shape()[axis];
    }
    return y;
}

Tensor CudaDevice::map(Unary function, const Tensor& x, double a, double b) const
{
    const GpuTensor source(x);
    GpuTensor y(givesBool(function) ? DType::Bool : x.dtype(), x.shape(),
                givesBool(function) ? DType::Bool : source.held());
    kernels::map(function, y.elements(), source.elements(), x.count(), a, b);
    return y;
}

Tensor CudaDevice::combine(Binary function, const Tensor& a, const Tensor& b) const
{
    const GpuTensor left(a);
    const GpuTensor right(b);
    GpuTensor y(givesBool(function) ? DType::Bool : a.dtype(), broadcastShape(a.shape(), b.shape()),
                givesBool(function) ? DType::Bool : commonHeld(left, right));
    kernels::combine(function, y.elements(), left.elements(), right.elements(), broadcastWalk(y.shape(), {a, b}));
    return y;
}

Tensor CudaDevice::select(const Tensor& condition, const Tensor& a, const Tensor& b) const
{
    const GpuTensor left(a);
    const GpuTensor right(b);
    GpuTensor y(a.dtype(), broadcastShape(condition.shape(), broadcastShape(a.shape(), b.shape())),
                commonHeld(left, right));
    kernels::select(y.elements(), GpuTensor(condition).data<bool>(), left.elements(), right.elements(),
                    broadcastWalk(y.shape(), {condition, a, b}));
    return y;
}

Tensor CudaDevice::fold(Binary function, const Tensor& x, AxisSplit split) const
{
    GpuTensor y(x.dtype(), {split.outer, split.inner}, x.dtype());
    kernels::fold(function, y.elements(), GpuTensor(x).elements(), split);
    return y;
}

Tensor CudaDevice::blend(const Tensor& x, int64_t axis, const Taps& taps) const
{
    Shape shape = x.shape();
    shape[axis] = std::ssize(taps.starts) - 1;
    GpuTensor y(x.dtype(), shape, x.dtype());
    kernels::blend(y.elements(), GpuTensor(x).elements(), splitAt(x.shape(), axis),
                   {shape[axis], Buffer(std::span(taps.starts)).as<int64_t>(),
                    Buffer(std::span(taps.indices)).as<int64_t>(), Buffer(std::span(taps.weights)).as<double>()});
    return y;
}

Tensor CudaDevice::softmax(const Tensor& x, int64_t length, bool givesLogarithm) const
{
    const GpuTensor source(x);
    GpuTensor y(x.dtype(), x.shape(), source.held());
    kernels::softmax(y.elements(), source.elements(), x.count() / std::max(length, 1L), length, givesLogarithm);
    return y;
}

Standardized CudaDevice::standardize(const Tensor& x, int64_t length, double epsilon, bool centres) const
{
    const int64_t lanes = x.count() / std::max(length, 1L);
    const GpuTensor y(x.dtype(), x.shape(), x.dtype());
    const GpuTensor means(DType::Float64, {lanes}, DType::Float64);
    const GpuTensor inverseDeviations(DType::Float64, {lanes}, DType::Float64);
    kernels::standardize(y.elements(), means.data<double>(), inverseDeviations.data<double>(), GpuTensor(x).elements(),
                         lanes, length, epsilon, centres);
    return {y, means, inverseDeviations};
}

Tensor CudaDevice::rescale(const Tensor& x, int64_t length, const Tensor& mean, const Tensor& scale,
                           const Tensor& bias) const
{
    const GpuTensor source(x);
    GpuTensor y(x.dtype(), x.shape(), source.held());
    kernels::rescale(y.elements(), source.elements(),
                     {x.count() / std::max(length * scale.count(), 1L), scale.count(), length},
                     GpuTensor(mean).elements(), GpuTensor(scale).elements(), GpuTensor(bias).elements());
    return y;
}

Tensor CudaDevice::multiply(const MatrixProduct& product, const Tensor& a, const Tensor& b) const
{
    if (!isFloat(a.dtype()))
        throw Unsupported("no kernel for {}", nameOf(a.dtype()));
    GpuTensor left(a);
    GpuTensor right(b);
    const DType held = commonHeld(left, right);
    if (a.count() == 0 || b.count() == 0)
        return zeroed(a.dtype(), product.result, held);

    // cuBLAS steps evenly through a batch. An operand that is broadcast along only some of its axes is written out.
    const auto stepThrough = [&](GpuTensor& operand, const Shape& strides, int64_t matrixSize) -> int64_t {
        if (const Walk walk = walkOver(product.batch, {strides}); walk.rank == 1)
            return walk.strides[0][0];
        StridedView view{product.batch, {std::from_range, strides | std::views::transform([&](int64_t stride) {
                                                              return stride * matrixSize;
                                                          })}};
        view.shape.push_back(matrixSize);
        view.strides.push_back(1);
        operand = copy(operand, view);
        return 1;
    };
    const std::array steps{stepThrough(left, product.stridesA, product.rows * product.depth),
                           stepThrough(right, product.stridesB, product.depth * product.columns)};
    GpuTensor y(a.dtype(), product.result, held);
    m_blas.multiply(product, steps, left.heldAs(held), right.heldAs(held), y, allowsTf32());
    return y;
}

Tensor CudaDevice::convolve(const Window& window, int64_t groups, const Tensor& x, const Tensor& weight,
                            const Tensor& bias) const
{
    const GpuTensor source(x);
    const GpuTensor filters(weight);
    const DType held = commonHeld(source, filters);
    const Shape shape = window.outputShape(x.shape()[0], bias.count());
    if (x.count() == 0 || weight.count() == 0)
        return withBias(zeroed(x.dtype(), shape, held), bias);

    // Padding that cuDNN cannot do is written out.
    Dnn::Axes axes = window.axes;
    Shape shifts(axes.size());
    for (const auto [axis, shift] : std::views::zip(axes, shifts)) {
        if (!Dnn::isPlain(axis)) {
            shift = std::exchange(axis.padBegin, 0);
            axis.input += shift + std::exchange(axis.padEnd, 0);
        }
    }
    const GpuTensor padded = reframed(source.heldAs(held), shifts, imageShape(x.shape()[0], x.shape()[1], axes));
    const GpuTensor y(x.dtype(), shape, held);
    m_dnn.convolve(axes, groups, padded, filters.heldAs(held), y, allowsTf32());
    return withBias(y, bias);
}

Tensor CudaDevice::convolveTransposed(const Window& window, int64_t groups, const Tensor& x, const Tensor& weight,
                                      const Tensor& bias) const
{
    const GpuTensor source(x);
    const GpuTensor filters(weight);
    const DType held = commonHeld(source, filters);
    const Shape shape = imageShape(x.shape()[0], bias.count(), window.axes);
    if (x.count() == 0 || weight.count() == 0)
        return withBias(zeroed(x.dtype(), shape, held), bias);

    // Where cuDNN cannot do the padding, it gives all that the window reaches, and that is cut to size.
    Dnn::Axes axes = window.axes;
    Shape shifts(axes.size());
    for (const auto [axis, shift] : std::views::zip(axes, shifts)) {
        if (!Dnn::isPlain(axis) || axis.input == 0) {
            shift = -std::exchange(axis.padBegin, 0);
            axis.padEnd = 0;
            axis.input = axis.source(axis.output - 1, axis.kernel - 1) + 1;
        }
    }
    const GpuTensor whole(x.dtype(), imageShape(shape[0], shape[1], axes), held);
    m_dnn.convolveBackward(axes, groups, source.heldAs(held), filters.heldAs(held), whole, allowsTf32());
    return withBias(reframed(whole, shifts, shape), bias);
}

Tensor CudaDevice::pool(Pooling pooling, const Window& window, const Tensor& x) const
{
    const GpuTensor source(x);
    GpuTensor y(x.dtype(), window.outputShape(x.shape()[0], x.shape()[1]),
                pooling == Pooling::Sum ? x.dtype() : source.held());
    if (Dnn::canPool(pooling, window.axes, x)) {
        m_dnn.pool(pooling, window.axes, source, y);
        return y;
    }
    if (std::ssize(window.axes) > mostWalkedAxes)
        throw Unsupported("no kernel for more than {} axes", mostWalkedAxes);
    WindowOnGpu axes{static_cast<int>(window.axes.size())};
    std::ranges::copy(window.axes, axes.axes);
    const bool averages = pooling == Pooling::Mean || pooling == Pooling::MeanWithPadding;
    kernels::pool(pooling == Pooling::Max ? Binary::Max : Binary::Add,
                  averages ? std::optional(pooling == Pooling::MeanWithPadding) : std::nullopt, y.elements(),
                  source.elements(), y.count(), axes);
    return y;
}

} // namespace opscope
