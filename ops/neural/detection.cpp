#include "ops/families.h"
#include "ops/primitives/indexing.h"
#include "ops/primitives/probe.h"

namespace opscope {
namespace {

struct Box {
    Box(std::span<const float> numbers, bool centred)
    {
        for (size_t axis = 0; axis < 2; ++axis) {
            const float first = numbers[axis];
            const float second = numbers[axis + 2];
            low[axis] = centred ? first - second / 2 : std::min(first, second);
            high[axis] = centred ? first + second / 2 : std::max(first, second);
        }
    }

    float area() const { return (high[0] - low[0]) * (high[1] - low[1]); }

    float intersectionOverUnion(const Box& other) const
    {
        float shared = 1;
        for (size_t axis = 0; axis < 2; ++axis)
            shared *= std::max(0.0F, std::min(high[axis], other.high[axis]) - std::max(low[axis], other.low[axis]));
        return shared > 0 ? shared / (area() + other.area() - shared) : 0;
    }

    std::array<float, 2> low{};
    std::array<float, 2> high{};
};

Data nonMaxSuppression(const OpCall& call)
{
    requireRank(call.input(1), "scores", 3, 3);
    const Shape& shape = call.input(1).shape();
    requireShape(call.input(0), "boxes", {shape[0], shape[2], 4});
    const std::vector<float> boxes = toVector<float>(call.input(0));
    const std::vector<float> scores = toVector<float>(call.input(1));
    const double most = call.number("", 2, 0);
    const double overlap = call.number("", 3, 0);
    const double threshold = call.number("", 4, -std::numeric_limits<double>::infinity());
    const bool centred = call.flag("center_point_box");

    Shape selected;
    for (int64_t row = 0; row < shape[0] * shape[1]; ++row) {
        const auto [image, category] = std::div(row, shape[1]);
        const auto scoreOf = [&](int64_t box) { return scores[row * shape[2] + box]; };
        Shape candidates = indicesBelow(shape[2]);
        std::erase_if(candidates, [&](int64_t box) { return !(scoreOf(box) > threshold); });
        std::ranges::stable_sort(candidates, std::greater(), scoreOf);
        std::vector<Box> kept;
        for (const int64_t index : candidates) {
            const Box box({&boxes[(image * shape[2] + index) * 4], 4}, centred);
            if (std::ssize(kept) < most && std::ranges::none_of(kept, [&](const Box& better) {
                    return box.intersectionOverUnion(better) > overlap;
                })) {
                kept.push_back(box);
                selected.append_range(Shape{image, category, index});
            }
        }
    }
    return {Tensor::of({std::ssize(selected) / 3, 3}, selected)};
}

/// The sample positions along one axis of a region, `perBin` for each output bin.
struct RegionAxis {
    RegionAxis(const OpCall& call, double begin, double end, int64_t bins)
    {
        const bool halfPixel = call.node.attributeOr<std::string>("coordinate_transformation_mode", "") == "half_pixel";
        const double scale = call.attribute<float>("spatial_scale");
        start = begin * scale - (halfPixel ? 0.5 : 0);
        binSize = (halfPixel ? (end - begin) * scale : std::max((end - begin) * scale, 1.0)) / bins;
        const double samples = call.integer("sampling_ratio") > 0 ? call.integer("sampling_ratio") : std::ceil(binSize);
        if (!(samples < 1e3))
            throw Error("a region from {} to {} is too large", begin, end);
        perBin = static_cast<int64_t>(std::max(samples, 0.0));
    }

    double at(int64_t bin, int64_t sample) const { return start + (bin + (sample + 0.5) / perBin) * binSize; }

    double start;
    double binSize;
    int64_t perBin;
};

Data roiAlign(const OpCall& call)
{
    const Tensor x = convert(call.input(0), DType::Float64);
    requireRank(x, "X", 4, 4);
    const int64_t regions = call.input(2).count();
    requireShape(call.input(1), "rois", {regions, 4});
    const std::vector<double> corners = toVector<double>(call.input(1));
    const auto [channels, height, width] = std::array{x.shape()[1], x.shape()[2], x.shape()[3]};
    const bool averages = call.choice("mode", {"avg", "max"}) == "avg";
    NewTensor y(DType::Float64, {regions, channels, call.integer("output_height"), call.integer("output_width")});
    const int64_t bins = y.shape()[2] * y.shape()[3];
    call.workers.forRanges(regions * bins, Workers::grainFor(16 * channels), [&](int64_t begin, int64_t end) {
        Probe probe({height, width}, 1, Outside::Border);
        for (int64_t task = begin; task < end; ++task) {
            const auto [region, bin] = std::div(task, bins);
            const RegionAxis rows(call, corners[4 * region + 1], corners[4 * region + 3], y.shape()[2]);
            const RegionAxis columns(call, corners[4 * region], corners[4 * region + 2], y.shape()[3]);
            const double* image =
                x.values<double>().data() +
                normalizeIndex(call.input(2).values<int64_t>()[region], x.shape()[0]) * channels * height * width;
            const int64_t samples = rows.perBin * columns.perBin;
            std::vector<double> totals(channels);
            for (int64_t sample = 0; sample < samples; ++sample) {
                const std::array point{rows.at(bin / y.shape()[3], sample / columns.perBin),
                                       columns.at(bin % y.shape()[3], sample % columns.perBin)};
                const bool inside =
                    x.count() > 0 && point[0] >= -1 && point[0] <= height && point[1] >= -1 && point[1] <= width;
                probe.moveTo(std::array{std::fmin(std::fmax(point[0], 0), height - 1),
                                        std::fmin(std::fmax(point[1], 0), width - 1)});
                for (auto [channel, total] : totals | std::views::enumerate) {
                    const double* plane = image + channel * height * width;
                    const double value = !inside ? 0 : averages ? probe.read(plane) : probe.peak(plane);
                    total = averages ? total + value / samples : sample == 0 ? value : std::max(total, value);
                }
            }
            for (const auto [channel, total] : totals | std::views::enumerate)
                y.data<double>()[(region * channels + channel) * bins + bin] = total;
        }
    });
    return {y};
}

} // namespace

void registerDetection(OpRegistry& registry)
{
    registry.add("NonMaxSuppression", Computes::Floats, nonMaxSuppression);
    registry.add("RoiAlign", Computes::Floats, roiAlign);
}

} // namespace opscope
