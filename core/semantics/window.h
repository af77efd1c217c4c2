#pragma once

#include "core/graph/node.h"
#include "core/semantics/window_axis.h"

#include <ranges>

namespace opscope {

inline Shape sizesOf(const std::vector<WindowAxis>& axes, int64_t WindowAxis::* member)
{
    return {std::from_range, axes | std::views::transform(member)};
}

/// The window of a node over an NC... input, with auto_pad and ceil_mode resolved. Throws if it does not fit.
struct Window {
    Window(const Node& node, const Shape& inputShape, const Shape& kernelShape);

    /// For ConvTranspose: the window of the Conv that it undoes, whose outputs are this input.
    static Window transposed(const Node& node, const Shape& inputShape, const Shape& kernelShape);

    std::vector<WindowAxis> axes;

    Shape sizes(int64_t WindowAxis::* member) const;
    /// [batch, channels, output sizes...]
    Shape outputShape(int64_t batch, int64_t channels) const;

private:
    Window() = default;
};

} // namespace opscope
