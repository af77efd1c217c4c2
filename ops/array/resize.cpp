// Every mode is separable, so the tensor is resized one axis at a time.

#include "core/tensor/size_limit.h"
#include "ops/families.h"
#include "ops/primitives/indexing.h"
#include "ops/primitives/interpolation.h"

namespace opscope {
namespace {

struct ResizedAxis {
    int64_t axis;
    int64_t input;
    int64_t output;
    double scale;
    double roiBegin = 0;
    double roiEnd = 1;
};

/// Where an output position falls in the input.
template <class T>
T sourceOf(const std::string& mode, const ResizedAxis& a, T position)
{
    const auto [input, output, scale] = std::array{T(a.input), T(a.output), T(a.scale)};
    const T halfPixel = (position + T(0.5)) / scale - T(0.5);
    if (mode == "half_pixel")
        return halfPixel;
    if (mode == "half_pixel_symmetric")
        return input / 2 * (1 - output / (scale * input)) + halfPixel;
    if (mode == "pytorch_half_pixel")
        return output > 1 ? halfPixel : 0;
    if (mode == "align_corners")
        return output > 1 ? position * (input - 1) / (output - 1) : 0;
    if (mode == "asymmetric")
        return position / scale;
    if (mode == "tf_half_pixel_for_nn")
        return (position + T(0.5)) / scale;
    if (mode != "tf_crop_and_resize")
        throw Error("coordinate_transformation_mode cannot be '{}'", mode);
    const double share = output > 1 ? position / (output - 1) : 0.5;
    return (a.roiBegin + share * (a.roiEnd - a.roiBegin)) * (input - 1);
}

double nearestTo(const std::string& mode, double source)
{
    if (mode == "floor")
        return std::floor(source);
    if (mode == "ceil")
        return std::ceil(source);
    if (mode == "round_prefer_ceil")
        return std::floor(source + 0.5);
    if (mode != "round_prefer_floor")
        throw Error("nearest_mode cannot be '{}'", mode);
    return std::ceil(source - 0.5);
}

void addTapsAt(const OpCall& call, const ResizedAxis& a, double source, bool cubic, Taps& taps)
{
    const double stretch = call.flag("antialias") ? std::min(a.scale, 1.0) : 1;
    const double reach = (cubic ? 2 : 1) / stretch;
    const double coefficient = call.node.attributeOr("cubic_coeff_a", -0.75F);
    const bool excludesOutside = call.flag("exclude_outside");
    double total = 0;
    for (auto index = static_cast<int64_t>(std::ceil(source - reach)); index <= source + reach; ++index) {
        const double distance = (index - source) * stretch;
        const double weight = cubic ? cubicWeight(distance, coefficient) : linearWeight(distance);
        if (weight != 0 && (!excludesOutside || (index >= 0 && index < a.input))) {
            taps.indices.push_back(std::clamp<int64_t>(index, 0, a.input - 1));
            taps.weights.push_back(weight);
            total += weight;
        }
    }
    for (double& weight : taps.weights | std::views::drop(taps.starts.back()))
        weight /= total;
    taps.starts.push_back(std::ssize(taps.weights));
}

Tensor resizeAxis(const OpCall& call, const Tensor& x, const ResizedAxis& a)
{
    const auto mode = call.choice("mode", {"nearest", "linear", "bilinear", "cubic"});
    const auto coordinates = call.node.attributeOr<std::string>("coordinate_transformation_mode", "asymmetric");
    const auto rounding = call.node.attributeOr<std::string>("nearest_mode", a.scale < 1 ? "ceil" : "floor");
    const bool crops = coordinates == "tf_crop_and_resize";
    if (a.output == a.input && a.scale == 1 && !crops)
        return x;

    Shape nearest;
    Taps taps;
    std::vector<bool> inside;
    for (int64_t position = 0; position < a.output; ++position) {
        // Runtimes work in float, and their rounding decides which neighbour is nearest at an exact tie.
        const double source =
            mode == "nearest" ? sourceOf<float>(coordinates, a, position) : sourceOf<double>(coordinates, a, position);
        inside.push_back(!crops || (source >= 0 && source <= a.input - 1));
        const double usable = inside.back() ? source : 0;
        if (mode == "nearest")
            nearest.push_back(std::clamp<int64_t>(static_cast<int64_t>(nearestTo(rounding, usable)), 0, a.input - 1));
        else
            addTapsAt(call, a, usable, mode == "cubic", taps);
    }
    Tensor y = mode == "nearest" ? call.device.take(x, a.axis, nearest) : call.device.blend(x, a.axis, taps);
    if (!crops)
        return y;
    return call.device.select(Tensor::of(alongAxis(a.output, a.axis, x.rank()), inside), y,
                              filled(x.dtype(), {}, call.attribute<float>("extrapolation_value")));
}

std::vector<ResizedAxis> planAxes(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const bool isOld = call.node.opset < 11;
    const auto numbers = [&](size_t slot) {
        return call.has(slot) ? toVector<double>(call.input(slot)) : std::vector<double>();
    };
    const Shape axes = normalizeAxes(call.node.attributeOr("axes", indicesBelow(x.rank())), x.rank());
    const std::vector<double> roi = isOld ? std::vector<double>() : numbers(1);
    const std::vector<double> sizes = numbers(3);
    const std::vector<double> scales = call.node.sets("scales")
                                           ? toVector<double>(asTensor(*call.node.findAttribute("scales")).read())
                                           : numbers(isOld ? 1 : 2);
    if ((sizes.empty() ? scales : sizes).size() != axes.size())
        throw Error("needs {} or as many sizes", counted(std::ssize(axes), "scale"));

    std::vector<ResizedAxis> plan;
    for (size_t i = 0; i < axes.size(); ++i) {
        ResizedAxis& a = plan.emplace_back(axes[i], x.shape()[axes[i]]);
        a.scale = sizes.empty() ? scales[i] : sizes[i] / a.input;
        if (a.input == 0 && (sizes.empty() || sizes[i] == 0))
            a.scale = 1;
        if (std::isnan(a.scale) || a.scale <= 0 || a.scale * std::max<int64_t>(a.input, 1) >= 1e9)
            throw Error("cannot resize an axis of {} by {}", a.input, a.scale);
        a.output = static_cast<int64_t>(sizes.empty() ? static_cast<float>(a.scale * a.input) : sizes[i]);
        if (roi.size() == 2 * axes.size())
            std::tie(a.roiBegin, a.roiEnd) = std::pair(roi[i], roi[i + axes.size()]);
    }
    const auto policy = call.node.attributeOr<std::string>("keep_aspect_ratio_policy", "stretch");
    if (policy != "stretch" && !sizes.empty()) {
        const auto [least, most] = std::ranges::minmax(plan | std::views::transform(&ResizedAxis::scale));
        for (ResizedAxis& a : plan) {
            a.scale = policy == "not_larger" ? least : most;
            a.output = std::llround(a.scale * a.input);
        }
    }
    return plan;
}

Data resize(const OpCall& call)
{
    Tensor x = call.input(0);
    const std::vector<ResizedAxis> plan = planAxes(call);
    Shape shape = x.shape();
    for (const ResizedAxis& axis : plan)
        shape[axis.axis] = axis.output;
    SizeLimit::require(x.dtype(), shape);
    requireModestIfEmpty(shape);
    for (const ResizedAxis& axis : plan | std::views::reverse)
        x = resizeAxis(call, x, axis);
    return {x};
}

} // namespace

void registerResize(OpRegistry& registry)
{
    registry.addPortable("Resize", Computes::Floats, resize);
    registry.addPortable("Upsample", Computes::Floats, {{7, resize}});
}

} // namespace opscope
