#include "core/semantics/axis_roles.h"
#include "ops/families.h"
#include "ops/host/elementwise.h"
#include "ops/primitives/composed.h"

#include <cmath>
#include <numeric>

namespace opscope {
namespace {

Data reshape(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const Shape written = call.integers("shape", 1).value_or(Shape());
    Shape shape = written;
    for (int64_t axis = 0; axis < std::min(x.rank(), std::ssize(shape)); ++axis) {
        if (shape[axis] == 0 && !call.flag("allowzero"))
            shape[axis] = x.shape()[axis];
    }
    if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
        *open = 1;
        const int64_t known = elementCount(shape);
        if (known == 0 || x.count() % known != 0)
            throw Error("cannot reshape {} to [{}]", toString(x.shape()), joined(written));
        *open = x.count() / known;
    }
    return {x.reshaped(shape)};
}

Data flatten(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const int64_t axis = call.integer("axis") == x.rank() ? x.rank() : call.axis(x.rank());
    return {
        x.reshaped({elementCount(std::span(x.shape()).first(axis)), elementCount(std::span(x.shape()).subspan(axis))})};
}

Data squeeze(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const Shape axes = normalizeAxes(call.integers("axes", 1).value_or(Shape()), x.rank());
    Shape shape;
    for (const auto [axis, size] : x.shape() | std::views::enumerate) {
        if (axes.empty() ? size != 1 : !std::ranges::contains(axes, axis))
            shape.push_back(size);
        else if (size != 1)
            throw Error("cannot squeeze axis {} of {}", axis, toString(x.shape()));
    }
    return {x.reshaped(shape)};
}

Data unsqueeze(const OpCall& call)
{
    Shape shape = call.input(0).shape();
    Shape axes = call.integers("axes", 1).value_or(Shape());
    axes = normalizeAxes(axes, std::ssize(shape) + std::ssize(axes));
    std::ranges::sort(axes);
    for (const int64_t axis : axes)
        shape.insert(shape.begin() + axis, 1);
    return {call.input(0).reshaped(shape)};
}

Data shapeOf(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const auto position = [&](int64_t axis) {
        return std::clamp<int64_t>(axis < 0 ? axis + x.rank() : axis, 0, x.rank());
    };
    const int64_t start = position(call.integer("start"));
    const int64_t end = std::max(start, position(call.integer("end", x.rank())));
    return {Tensor::of({end - start}, Shape(x.shape().begin() + start, x.shape().begin() + end))};
}

Data constantOfShape(const OpCall& call)
{
    const Tensor value =
        call.node.sets("value") ? soleElement(call.attribute<LazyTensor>("value").read()) : Tensor::scalar(0.0F);
    return {broadcastTo(value, toVector<int64_t>(call.input(0)), call.device)};
}

Data range(const OpCall& call)
{
    return {withRealType(call.input(0).dtype(), [&]<class T>(T) -> Tensor {
        const T start = toScalar<T>(call.input(0));
        const T delta = toScalar<T>(call.input(2));
        const double count = std::ceil((toScalar<double>(call.input(1)) - start) / delta);
        if (delta == 0 || !(count < 1e18))
            throw Error("steps of {} never reach its limit", delta);
        NewTensor positions(DType::Int64, {static_cast<int64_t>(std::max(count, 0.0))});
        std::iota(positions.data<int64_t>(), positions.data<int64_t>() + positions.count(), 0L);
        const Tensor steps = multiply(call.device.convert(positions, dtypeOf<T>()), Tensor::scalar(delta), call.device);
        return add(steps, Tensor::scalar(start), call.device);
    })};
}

/// For each element of a matrix, its column less its row.
Tensor diagonalsOf(const Tensor& x)
{
    const int64_t rows = x.shape().end()[-2];
    return subtract(Tensor::of({x.shape().back()}, indicesBelow(x.shape().back())),
                    Tensor::of({rows, 1}, indicesBelow(rows)));
}

Data eyeLike(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "input", 2, 2);
    const Tensor ones =
        mapElements<int64_t>(diagonalsOf(x), {}, [k = call.integer("k")](int64_t diagonal) { return diagonal == k; });
    return {convert(ones, call.node.sets("dtype") ? dtypeFromOnnx(call.integer("dtype")) : x.dtype())};
}

Data triangle(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "input", 2);
    if (x.count() == 0)
        return {x};
    const int64_t k = call.has(1) ? toScalar<int64_t>(call.input(1)) : 0;
    const Tensor kept = mapElements<int64_t>(diagonalsOf(x), {}, [k, upper = call.flag("upper")](int64_t diagonal) {
        return upper ? diagonal >= k : diagonal <= k;
    });
    return {call.device.select(kept, x, zeros(x.dtype(), {}))};
}

Data expand(const OpCall& call)
{
    return {broadcastTo(call.input(0), broadcastShape(call.input(0).shape(), toVector<int64_t>(call.input(1))),
                        call.device)};
}

Data tile(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireShape(call.input(1), "repeats", {x.rank()});
    Shape interleaved;
    Shape strides;
    Shape shape;
    for (const auto [repeats, size, stride] :
         std::views::zip(toVector<int64_t>(call.input(1)), x.shape(), stridesOf(x.shape()))) {
        interleaved.append_range(Shape{repeats, size});
        strides.append_range(Shape{0, stride});
        shape.push_back(elementCount(Shape{repeats, size}));
    }
    return {call.device.copy(x, {interleaved, strides}).reshaped(shape)};
}

Data permute(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const auto order = transposeOrder(call.node, x.rank());
    return {transpose(x, order ? *order : call.attribute<Shape>("perm"), call.device)};
}

Data moveBlocks(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "input", 4, 4);
    const int64_t b = call.integer("blocksize");
    if (b < 1 || b > 1 << 16)
        throw Error("blocksize cannot be {}", b);
    const auto [n, c, h, w] = std::array{x.shape()[0], x.shape()[1], x.shape()[2], x.shape()[3]};
    if (call.node.is("SpaceToDepth"))
        return {transpose(x.reshaped({n, c, h / b, b, w / b, b}), {0, 3, 5, 1, 2, 4}, call.device)
                    .reshaped({n, c * b * b, h / b, w / b})};
    const int64_t depth = c / (b * b);
    const Tensor moved = call.choice("mode", {"DCR", "CRD"}) == "DCR"
                             ? transpose(x.reshaped({n, b, b, depth, h, w}), {0, 3, 4, 1, 5, 2}, call.device)
                             : transpose(x.reshaped({n, depth, b, b, h, w}), {0, 1, 4, 2, 5, 3}, call.device);
    return {moved.reshaped({n, depth, h * b, w * b})};
}

} // namespace

void registerShapes(OpRegistry& registry)
{
    using enum Computes;
    registry.addPortable("Identity", AsGiven, [](const OpCall& call) { return call.inputs; });
    registry.addPortable("Size", AsGiven,
                         [](const OpCall& call) -> Data { return {Tensor::scalar(call.input(0).count())}; });
    registry.addPortable("Reshape", AsGiven, reshape);
    registry.addPortable("Flatten", AsGiven, flatten);
    registry.addPortable("Squeeze", AsGiven, squeeze);
    registry.addPortable("Unsqueeze", AsGiven, unsqueeze);
    registry.addPortable("Shape", AsGiven, shapeOf);
    registry.addPortable("ConstantOfShape", AsGiven, constantOfShape);
    registry.addPortable("Range", Reals, range);
    registry.add("EyeLike", AsGiven, eyeLike);
    registry.addPortable("Trilu", AsGiven, triangle);
    registry.addPortable("Expand", AsGiven, expand);
    registry.addPortable("Tile", AsGiven, {{6, tile}});
    registry.addPortable("Transpose", AsGiven, permute);
    registry.addPortable("DepthToSpace", AsGiven, moveBlocks);
    registry.addPortable("SpaceToDepth", AsGiven, moveBlocks);
}

} // namespace opscope
