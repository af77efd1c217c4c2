#include "core/semantics/cost.h"

#include "core/semantics/catalogue.h"

#include <cmath>
#include <numeric>
#include <unordered_set>

namespace opscope {
namespace {

double countOf(const Shape& shape, size_t firstAxis = 0)
{
    return std::accumulate(shape.begin() + std::min(firstAxis, shape.size()), shape.end(), 1.0, std::multiplies());
}

/// `input(slot)` gives a shape, which is empty if there is no such input.
double operationsFor(const Node& node, const std::function<Shape(size_t)>& input, const Shape& output)
{
    const double outputs = countOf(output);
    const Shape first = input(0);
    const auto* kernel = std::get_if<Shape>(node.findAttribute("kernel_shape"));
    switch (traitsOf(node).category) {
    case Category::Convolution:
        return 2 * (node.is("ConvTranspose") ? countOf(first) : outputs) *
               countOf(input(node.is("QLinearConv") ? 3 : 1), 1);
    case Category::Linear: {
        const auto* transposed = std::get_if<int64_t>(node.findAttribute("transA"));
        return first.empty() ? 0 : 2 * outputs * (transposed && *transposed != 0 ? first.front() : first.back());
    }
    case Category::Recurrent:
        return first.size() < 2 ? 0 : 2.0 * first[0] * first[1] * (countOf(input(1)) + countOf(input(2)));
    case Category::Pooling: return kernel ? outputs * countOf(*kernel) : countOf(first);
    case Category::Normalization: return (node.is("BatchNormalization") ? 2 : 5) * outputs;
    case Category::Activation:
    case Category::Math:
    case Category::Logic:
    case Category::Loss:
    case Category::Quantization: return std::max(outputs, countOf(first));
    default: return 0;
    }
}

} // namespace

double operationsOf(const Node& node, const Data& inputs, const Data& outputs)
{
    const auto shapeAt = [](const Data& data, size_t slot) {
        return slot < data.size() && data[slot].isTensor() ? data[slot].tensor().shape() : Shape();
    };
    return operationsFor(node, [&](size_t slot) { return shapeAt(inputs, slot); }, shapeAt(outputs, 0));
}

double roundingGrowth(const Node& node, const Data& inputs, const Datum& output)
{
    constexpr double usualTerms = 4096;
    constexpr double usualCoordinate = 32;
    constexpr auto samplers =
        std::to_array<std::string_view>({"Resize", "Upsample", "GridSample", "RoiAlign", "DeformConv", "DFT", "STFT"});
    if (inputs.empty() || !inputs[0].isTensor() || !output.isTensor() || inputs[0].tensor().rank() < 1 ||
        traitsOf(node).rounding != Rounding::Summed)
        return 1;
    const Shape& shape = inputs[0].tensor().shape();
    const bool isFourier = node.opType.ends_with("FT");
    if (std::ranges::contains(samplers, node.opType))
        return std::max(1.0, static_cast<double>(std::ranges::fold_left(shape | std::views::drop(isFourier ? 1 : 2), 1L,
                                                                        std::ranges::max)) /
                                 usualCoordinate);
    const double terms = node.is("InstanceNormalization") || node.is("GroupNormalization")
                             ? countOf(shape, 2)
                             : operationsOf(node, inputs, {output}) / std::max(countOf(output.tensor().shape()), 1.0);
    return std::max(1.0, std::sqrt(terms / usualTerms / 2));
}

Cost costOf(const Model& model, const Analysis& analysis, std::span<const NodeId> nodes)
{
    Cost cost;
    const auto shapeAt = [&](const std::vector<ValueId>& values, size_t slot) {
        Shape shape;
        if (slot >= values.size() || values[slot] == ValueId::None)
            return shape;
        const TensorDesc& desc = analysis[values[slot]];
        cost.isPartial |= !desc.staticShape();
        for (const Dim& dim : desc.shape.value_or(std::vector<Dim>()))
            shape.push_back(dim.isKnown() ? dim.size : 1);
        return shape;
    };
    std::unordered_set<ValueId> weights;
    for (const NodeId id : nodes) {
        const Node& node = model[id];
        cost.operations +=
            operationsFor(node, [&](size_t slot) { return shapeAt(node.inputs, slot); }, shapeAt(node.outputs, 0));
        for (size_t slot = 0; slot < node.outputs.size(); ++slot) {
            if (node.outputs[slot] != ValueId::None)
                cost.outputBytes +=
                    countOf(shapeAt(node.outputs, slot)) * infoOf(analysis[node.outputs[slot]].dtype).bits / 8;
        }
        for (const ValueId input : node.inputs) {
            if (input == ValueId::None || !model[input].weight || !weights.insert(input).second)
                continue;
            const LazyTensor& weight = *model[input].weight;
            cost.parameters +=
                weight.dtype() == DType::Int64 ? 0 : countOf(weight.shape()); // Those are shapes and indices.
            cost.weightBytes += countOf(weight.shape()) * infoOf(weight.dtype()).bits / 8;
        }
    }
    return cost;
}

Cost costOf(const Model& model, const Analysis& analysis)
{
    return costOf(model, analysis, std::vector(std::from_range, model.nodes | std::views::transform(&Node::id)));
}

} // namespace opscope
