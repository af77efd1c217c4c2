#include "core/semantics/window.h"

#include "core/system/error.h"

namespace opscope {
namespace {

Shape perAxis(const Node& node, std::string_view name, size_t count, int64_t least)
{
    constexpr int64_t most = 1 << 24; // Keeps every product of these in range.
    Shape values = node.attributeOr(name, Shape(count, least));
    if (values.size() != count ||
        std::ranges::any_of(values, [&](int64_t value) { return value < least || value > most; }))
        throw Error("{} is [{}]; it needs {} from {} to {}", name, joined(values), counted(count, "value"), least,
                    most);
    return values;
}

} // namespace

std::pair<int64_t, int64_t> WindowAxis::positionsInside(int64_t tap) const
{
    const int64_t first = std::clamp<int64_t>(ceilDivide(-source(0, tap), stride), 0, output);
    return {first, std::clamp(ceilDivide(input - source(0, tap), stride), first, output)};
}

Window::Window(const Node& node, const Shape& inputShape, const Shape& kernelShape)
{
    const size_t rank = kernelShape.size();
    if (rank == 0 || inputShape.size() != rank + 2 || elementCount(kernelShape) == 0)
        throw Error("a {} window does not fit an input of shape {}", toString(kernelShape), toString(inputShape));
    const Shape strides = perAxis(node, "strides", rank, 1);
    const Shape dilations = perAxis(node, "dilations", rank, 1);
    const Shape pads = perAxis(node, "pads", 2 * rank, 0);
    const auto autoPad = node.attributeOr<std::string>("auto_pad", "NOTSET");
    const bool ceilMode = node.attributeOr<int64_t>("ceil_mode", 0) != 0;

    for (size_t i = 0; i < rank; ++i) {
        WindowAxis axis{inputShape[i + 2], kernelShape[i], strides[i], dilations[i]};
        const int64_t reach = (axis.kernel - 1) * axis.dilation + 1;
        if (autoPad == "SAME_UPPER" || autoPad == "SAME_LOWER") {
            const int64_t total =
                std::max<int64_t>(0, (ceilDivide(axis.input, axis.stride) - 1) * axis.stride + reach - axis.input);
            axis.padBegin = autoPad == "SAME_UPPER" ? total / 2 : total - total / 2;
            axis.padEnd = total - axis.padBegin;
        } else if (autoPad == "NOTSET" || autoPad.empty()) {
            axis.padBegin = pads[i];
            axis.padEnd = pads[i + rank];
        } else if (autoPad != "VALID") {
            throw Error("auto_pad cannot be '{}'", autoPad);
        }

        const int64_t room = axis.input + axis.padBegin + axis.padEnd - reach;
        if (room < (ceilMode ? 1 - axis.stride : 0))
            throw Error("the window reaches over {} elements of axis {}, which has {} with its padding", reach, i + 2,
                        room + reach);
        axis.output = (ceilMode ? ceilDivide(room, axis.stride) : room / axis.stride) + 1;
        if (ceilMode && axis.source(axis.output - 1, 0) >= axis.input)
            --axis.output; // A window may not start in the end padding.
        axes.push_back(axis);
    }
}

Window Window::transposed(const Node& node, const Shape& inputShape, const Shape& kernelShape)
{
    const size_t rank = kernelShape.size();
    const Shape strides = perAxis(node, "strides", rank, 1);
    const Shape dilations = perAxis(node, "dilations", rank, 1);
    const Shape pads = perAxis(node, "pads", 2 * rank, 0);
    const Shape extra = perAxis(node, "output_padding", rank, 0);
    const Shape wanted = node.attributeOr<Shape>("output_shape", {});
    const auto autoPad = node.attributeOr<std::string>("auto_pad", "NOTSET");
    if (!wanted.empty() && wanted.size() < rank)
        throw Error("output_shape is [{}]; it needs {}", joined(wanted), counted(rank, "value"));

    Window window;
    for (size_t i = 0; i < rank; ++i) {
        WindowAxis axis{0, kernelShape[i], strides[i], dilations[i], pads[i], pads[i + rank], inputShape[i + 2]};
        const int64_t unpadded = axis.stride * (axis.output - 1) + extra[i] + (axis.kernel - 1) * axis.dilation + 1;
        if (!wanted.empty() || autoPad.starts_with("SAME")) {
            const int64_t size = wanted.empty() ? axis.output * axis.stride : wanted[wanted.size() - rank + i];
            const int64_t total = std::max<int64_t>(unpadded - size, 0);
            axis.padBegin = autoPad == "SAME_UPPER" ? total / 2 : total - total / 2;
            axis.padEnd = unpadded - size - axis.padBegin;
        }
        axis.input = unpadded - axis.padBegin - axis.padEnd;
        if (axis.input < 0 || axis.kernel == 0)
            throw Error("its kernel and padding leave nothing of axis {}", i + 2);
        window.axes.push_back(axis);
    }
    return window;
}

Shape Window::sizes(int64_t WindowAxis::* member) const
{
    return sizesOf(axes, member);
}

Shape Window::outputShape(int64_t batch, int64_t channels) const
{
    Shape shape{batch, channels};
    shape.append_range(sizes(&WindowAxis::output));
    return shape;
}

} // namespace opscope
