#include "core/diagnose/differences.h"

#include "core/compare/metrics.h"
#include "core/system/formatted.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"
#include "core/tensor/statistics.h"

#include <cmath>
#include <set>

namespace opscope {
namespace {

std::string elementAt(const Tensor& tensor, int64_t offset)
{
    return previewOf(take(tensor.reshaped({tensor.count()}), 0, {&offset, 1}).reshaped({}), 1);
}

std::optional<std::string> weightDifference(const Tensor& ours, const Tensor& theirs)
{
    const Metrics metrics = measure(ours, theirs).metrics;
    if (!metrics.incomparable.empty())
        return "is " + metrics.incomparable;
    if (metrics.differing == 0 || metrics.worstElement < 0 || metrics.count != ours.count())
        return std::nullopt;
    return formatted("differs in {} of {}, most at [{}]: {} against {}", withSeparators(metrics.differing),
                     counted(metrics.count, "element"), joined(coordinatesOf(metrics.worstElement, ours.shape())),
                     elementAt(ours, metrics.worstElement), elementAt(theirs, metrics.worstElement));
}

bool areSameInAnotherOrder(std::vector<double> a, std::vector<double> b, double tolerance)
{
    for (std::vector<double>* values : {&a, &b}) {
        std::erase_if(*values, [](double value) { return std::isnan(value); });
        std::ranges::sort(*values);
    }
    return std::ranges::equal(a, b, [&](double x, double y) { return x == y || std::abs(x - y) <= tolerance; });
}

/// "only at indices 0, 55 of axis 2 (H)", for each axis along which the error is confined.
std::vector<std::string> confinements(const std::vector<int64_t>& wrong, const Shape& shape, const Format& format)
{
    std::vector<std::set<int64_t>> indices(shape.size());
    bool isOnBorders = shape.size() > 2;
    for (const int64_t offset : wrong) {
        bool isOnBorder = false;
        for (const auto [axis, index] : coordinatesOf(offset, shape) | std::views::enumerate) {
            indices[axis].insert(index);
            const bool isSpatial = format.isKnown() ? std::string_view("DHWL").contains(format.axes[axis]) : axis >= 2;
            isOnBorder |= isSpatial && shape[axis] > 6 && (index < 2 || index >= shape[axis] - 2);
        }
        isOnBorders &= isOnBorder;
    }
    std::vector<std::string> phrases;
    if (isOnBorders)
        return {"only on the borders"};
    for (const auto& [axis, seen] : indices | std::views::enumerate) {
        if (2 * std::ssize(seen) <= shape[axis])
            phrases.push_back(formatted("only at {} {} of axis {}{}", seen.size() == 1 ? "index" : "indices",
                                        toString(AttributeValue(Shape(seen.begin(), seen.end()))), axis,
                                        format.isKnown() ? formatted(" ({})", format.axes[axis]) : ""));
    }
    return phrases;
}

} // namespace

std::vector<std::string> differencesBetween(const Model& ours, const Node& node, const Model& theirs, const Node& twin)
{
    if (node.opType != twin.opType)
        return {formatted("the reference has {} here", twin.opType)};
    std::vector<std::string> differences;
    if (node.schema != twin.schema)
        differences.push_back(formatted("the opset is {} against the reference's {}", node.opset, twin.opset));
    std::set<std::string> names;
    for (const Node* side : {&node, &twin})
        names.insert_range(side->attributes | std::views::transform(&Attribute::name));
    for (const std::string& name : names) {
        const AttributeValue* a = node.findAttribute(name);
        const AttributeValue* b = twin.findAttribute(name);
        if (!a || !b || (*a != *b && !std::holds_alternative<GraphId>(*a)))
            differences.push_back(formatted("{} is {} against the reference's {}", name, a ? toString(*a) : "unset",
                                            b ? toString(*b) : "unset"));
    }
    if (node.inputs.size() != twin.inputs.size())
        differences.push_back(formatted("it has {} against the reference's {}",
                                        counted(std::ssize(node.inputs), "input"), twin.inputs.size()));
    for (const auto [a, b] : std::views::zip(node.inputs, twin.inputs)) {
        if (a == ValueId::None || b == ValueId::None || !ours[a].weight || !theirs[b].weight)
            continue;
        if (const auto difference = weightDifference(ours[a].weight->read(), theirs[b].weight->read()))
            differences.push_back(formatted("weight '{}' {}", ours[a].name(), *difference));
    }
    return differences;
}

std::string describeError(const Datum& result, const Datum& expected, const Format& format)
{
    const Metrics metrics = measure(result, expected).metrics;
    if (!metrics.incomparable.empty())
        return "it gives " + metrics.incomparable;
    if (metrics.unequalSpecials > 0)
        return formatted("it has {} NaN and {} inf, against the reference's {} and {}", metrics.nans, metrics.infs,
                         metrics.referenceNans, metrics.referenceInfs);
    if (!result.isTensor() || !canConvert(result.dtype(), DType::Float64))
        return formatted("{} of {} differ", withSeparators(metrics.differing), counted(metrics.count, "element"));

    const std::vector<double> a = toVector<double>(result.tensor());
    const std::vector<double> b = toVector<double>(expected.tensor());
    const double noticeable = metrics.maxAbs / 300;
    if (areSameInAnotherOrder(a, b, noticeable))
        return "it has the right values in another order";
    std::vector<int64_t> wrong;
    for (size_t i = 0; i < a.size(); ++i) {
        if (std::abs(a[i] - b[i]) > noticeable)
            wrong.push_back(static_cast<int64_t>(i));
    }
    const Shape& shape = result.tensor().shape();
    const std::vector<std::string> where =
        2 * wrong.size() > a.size()
            ? std::vector<std::string>()
            : confinements(wrong, shape, format.axes.size() == shape.size() ? format : Format());
    const std::string extent =
        formatted("{} of {} are off", withSeparators(std::ssize(wrong)), counted(metrics.count, "element"));
    if (!where.empty())
        return extent + ", " + joined(where);
    if (statisticsOf(result.tensor()).largest() == largestHalf ||
        statisticsOf(expected.tensor()).largest() == largestHalf)
        return extent + ", and one side stops at 65504, the largest float16";
    return formatted("{}, {} (cosine {:.4g})", extent,
                     std::abs(metrics.cosine) < 0.5 ? "and the two have little in common" : "all over the tensor",
                     metrics.cosine);
}

} // namespace opscope
