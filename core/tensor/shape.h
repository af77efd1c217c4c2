#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace opscope {

using Shape = std::vector<int64_t>;

/// NumPy's limit too.
constexpr size_t mostAxes = 64;

constexpr int64_t ceilDivide(int64_t dividend, int64_t divisor)
{
    return dividend > 0 ? (dividend + divisor - 1) / divisor : dividend / divisor;
}

/// 0, 1, 2… Throws if a tensor of as many would be too large.
Shape indicesBelow(int64_t count);
Shape permuted(const Shape& values, const Shape& order);
/// The order that undoes this one.
Shape inverseOf(const Shape& order);

/// Throws if a size is negative, the product overflows, or there are too many axes.
int64_t elementCount(std::span<const int64_t> shape);
/// Row-major, in elements.
Shape stridesOf(const Shape& shape);
/// The coordinates of the element at a row-major offset.
Shape coordinatesOf(int64_t offset, const Shape& shape);
/// "1x3x224x224", or "scalar".
std::string toString(const Shape& shape);

/// The reverse of that. Commas may stand for the crosses.
std::optional<Shape> parseShape(std::string_view text);

/// Counts a negative axis from the end. Throws if it is outside [-rank, rank - 1].
int64_t normalizeAxis(int64_t axis, int64_t rank);

/// NumPy's rule. Throws if the shapes do not broadcast.
Shape broadcastShape(const Shape& a, const Shape& b);
/// Strides that read a tensor of shape `from` as if it had shape `to`.
Shape broadcastStrides(const Shape& from, const Shape& to);

/// A shape seen as [outer, size, inner] around a run of axes.
struct AxisSplit {
    int64_t outer;
    int64_t size;
    int64_t inner;
};
AxisSplit splitAt(const Shape& shape, int64_t firstAxis, int64_t axisCount = 1);

} // namespace opscope
