#pragma once

#include "core/system/workers.h"
#include "core/tensor/tensor.h"

#include <optional>

namespace opscope {

/// How a tensor is stored, against the shape that the model gives it.
enum class Layout : uint8_t {
    Plain,
    ChannelLast,  ///< Axis 1 moved to the end: NHWC for a model's NCHW.
    ChannelFirst, ///< The last axis moved to 1: NCHW for a model's NHWC.
    NC1HWC0,
    FractalZ,
    FractalNZ,
};

/// "NHWC" for ChannelLast at rank 4, "NLC" at rank 3.
std::string nameOf(Layout layout, int64_t rank = 4);
std::optional<Layout> layoutNamed(std::string_view name);

/// Nothing if the layout has no meaning at this rank. `block` is C0, which only blocked layouts use.
std::optional<Shape> storedShape(const Shape& logical, Layout layout, int64_t block = 16);
/// The block size at which `stored` is the logical shape in this layout. Unless that is blocked, axes of
/// size 1 do not count.
/// A stored shape of one axis is a bare buffer, and only its length must fit.
std::optional<int64_t> fittingBlock(const Shape& stored, const Shape& logical, Layout layout);

/// Pads with zeros.
Tensor toLayout(const Tensor& logical, Layout layout, int64_t block = 16, const Workers& workers = {});
/// Crops the padding, which may hold anything. Throws unless the shapes fit.
Tensor fromLayout(const Tensor& stored, Layout layout, const Shape& logical, const Workers& workers = {});

} // namespace opscope
