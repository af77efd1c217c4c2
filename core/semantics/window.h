#pragma once

#include "core/graph/node.h"

namespace opscope {

/// How a convolution's or pool's window moves along one spatial axis.
struct WindowAxis {
    int64_t input = 1;
    int64_t kernel = 1;
    int64_t stride = 1;
    int64_t dilation = 1;
    int64_t padBegin = 0;
    int64_t padEnd = 0;
    int64_t output = 1;

    /// Where `tap` of the window at `position` falls in the input. Outside [0, input) it is padding.
    int64_t source(int64_t position, int64_t tap) const { return position * stride + tap * dilation - padBegin; }
    /// The positions [first, last) at which `tap` falls inside the input.
    std::pair<int64_t, int64_t> positionsInside(int64_t tap) const;
};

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
