#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace opscope {

using Shape = std::vector<int64_t>;

/// Throws if a size is negative or the product overflows.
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
