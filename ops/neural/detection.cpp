#include "ops/families.h"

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
        Shape candidates = allAxes(shape[2]);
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

} // namespace

void registerDetection(OpRegistry& registry)
{
    registry.add("NonMaxSuppression", Computes::Floats, nonMaxSuppression);
}

} // namespace opscope
