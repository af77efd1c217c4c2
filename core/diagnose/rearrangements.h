#pragma once

#include "core/diagnose/suspect.h"

namespace opscope {

/// A way to put a tensor's elements in another order, as ONNX operators.
struct Rearrangement {
    std::string description; ///< Follows the tensor's name, as in "flipped along axis 2".
    std::vector<Operation> operations;
    Shape shape; ///< Of the result.
    std::string hint;
};

/// What converters get wrong most: channels first or last, HWIO, column-major, flipped kernels and BGR.
std::vector<Rearrangement> usualRearrangements(const Shape& shape, bool isWeight);
/// All the rest: any order of axes, any flip, blocks in another order, shuffles, rolls and blocked layouts.
std::vector<Rearrangement> otherRearrangements(const Shape& shape, bool isWeight);

/// Every Transpose that moves an element.
std::vector<Rearrangement> transpositions(const Shape& shape);

/// Takes the slices at `indices` along an axis.
Operation gathering(int64_t axis, const Shape& indices);
/// The indices that put `order.size()` equal blocks of an axis in this order.
Shape blockIndices(int64_t size, const Shape& order);
/// Every order of 0 to count - 1 but the ascending one.
std::vector<Shape> otherOrders(int64_t count);

} // namespace opscope
