#include "core/tensor/shape.h"

#include "core/system/error.h"
#include "core/tensor/size_limit.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <ranges>

namespace opscope {

Shape indicesBelow(int64_t count)
{
    SizeLimit::require(DType::Int64, {count});
    return {std::from_range, std::views::iota(int64_t{0}, count)};
}

Shape permuted(const Shape& values, const Shape& order)
{
    return {std::from_range, order | std::views::transform([&](int64_t index) { return values[index]; })};
}

Shape inverseOf(const Shape& order)
{
    Shape inverse(order.size());
    for (const auto [position, axis] : order | std::views::enumerate)
        inverse[axis] = position;
    return inverse;
}

int64_t elementCount(std::span<const int64_t> shape)
{
    if (shape.size() > mostAxes)
        throw Error("a shape has {} axes, and the limit is {}", shape.size(), mostAxes);
    // Zeros are left out of the check, so that the product of any part of a valid shape is safe too.
    int64_t count = 1;
    for (const int64_t size : shape) {
        if (size < 0 || __builtin_mul_overflow(count, std::max<int64_t>(size, 1), &count) || count >> 56 != 0)
            throw Error("the shape {} is {}", joined(shape, "x"), size < 0 ? "negative" : "too large");
    }
    return std::ranges::contains(shape, 0) ? 0 : count;
}

Shape stridesOf(const Shape& shape)
{
    Shape strides(shape.size(), 1);
    for (int64_t axis = std::ssize(shape) - 1; axis > 0; --axis)
        strides[axis - 1] = strides[axis] * shape[axis];
    return strides;
}

Shape coordinatesOf(int64_t offset, const Shape& shape)
{
    Shape coordinates(shape.size());
    for (int64_t axis = std::ssize(shape) - 1; axis >= 0 && offset != 0; --axis) {
        coordinates[axis] = offset % shape[axis];
        offset /= shape[axis];
    }
    return coordinates;
}

std::string toString(const Shape& shape)
{
    return shape.empty() ? "scalar" : joined(shape, "x");
}

std::optional<Shape> parseShape(std::string_view text)
{
    Shape shape;
    if (text == "scalar")
        return shape;
    for (const std::string_view size : absl::StrSplit(text, absl::ByAnyChar("x,"))) {
        if (!absl::SimpleAtoi(size, &shape.emplace_back()) || shape.back() < 0)
            return std::nullopt;
    }
    return shape;
}

int64_t normalizeAxis(int64_t axis, int64_t rank)
{
    if (axis < -rank || axis >= rank)
        throw Error("axis {} is outside [{}, {}]", axis, -rank, rank - 1);
    return axis < 0 ? axis + rank : axis;
}

Shape broadcastShape(const Shape& a, const Shape& b)
{
    const bool aIsLonger = a.size() >= b.size();
    const Shape& shorter = aIsLonger ? b : a;
    Shape result = aIsLonger ? a : b;
    auto size = result.end() - std::ssize(shorter);
    for (const int64_t other : shorter) {
        if (*size == 1)
            *size = other;
        else if (other != 1 && other != *size)
            throw Error("the shapes {} and {} do not broadcast", toString(a), toString(b));
        ++size;
    }
    return result;
}

Shape broadcastStrides(const Shape& from, const Shape& to)
{
    if (broadcastShape(from, to) != to)
        throw Error("the shape {} does not broadcast to {}", toString(from), toString(to));
    Shape strides = stridesOf(from);
    for (size_t axis = 0; axis < from.size(); ++axis) {
        if (from[axis] == 1)
            strides[axis] = 0;
    }
    strides.insert(strides.begin(), to.size() - from.size(), 0);
    return strides;
}

AxisSplit splitAt(const Shape& shape, int64_t firstAxis, int64_t axisCount)
{
    const std::span sizes(shape);
    return {elementCount(sizes.first(firstAxis)), elementCount(sizes.subspan(firstAxis, axisCount)),
            elementCount(sizes.subspan(firstAxis + axisCount))};
}

} // namespace opscope
