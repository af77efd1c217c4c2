#include "backends/npu/scales.h"

#include "core/tensor/statistics.h"
#include "ops/primitives/composed.h"

namespace opscope::npu {
namespace {

const Node* dequantizerOf(const Model& model, ValueId value)
{
    const NodeId producer = model[value].producer;
    return producer != NodeId::None && model[producer].is("DequantizeLinear") ? &model[producer] : nullptr;
}

/// The axis of a product's second operand that runs over its output channels, if it has just one.
std::optional<int64_t> channelAxisOf(const Node& node, const Tensor& weight)
{
    if (node.is("Conv"))
        return 0;
    return weight.rank() == 2 ? std::optional(node.attributeOr<int64_t>("transB", 0) != 0 ? 0 : 1) : std::nullopt;
}

/// Nothing unless it dequantizes bytes with constant scales that the matrix unit can apply.
std::optional<Quantizer> quantizerOf(const Model& model, const Node& dequantizer, int64_t rank,
                                     std::optional<int64_t> channelAxis)
{
    const auto weightAt = [&](size_t slot) {
        const bool isGiven = slot < dequantizer.inputs.size() && dequantizer.inputs[slot] != ValueId::None;
        return isGiven ? model[dequantizer.inputs[slot]].weight : std::nullopt;
    };
    const auto scale = weightAt(1);
    const auto zeroPoint = weightAt(2);
    const DType type = zeroPoint ? zeroPoint->dtype() : model[dequantizer.inputs[0]].declared.dtype;
    if (!scale || scale->shape().size() > 1 || (type != DType::Int8 && type != DType::UInt8) ||
        (!zeroPoint && dequantizer.inputs.size() > 2))
        return std::nullopt;
    const std::vector<float> scales = toVector<float>(scale->read());
    const Shape zeroPoints = zeroPoint ? toVector<int64_t>(zeroPoint->read()) : Shape{0};
    if (scales.empty() || zeroPoints.empty() || std::ranges::min(zeroPoints) != std::ranges::max(zeroPoints) ||
        (scales.size() > 1 && channelAxis != normalizeAxis(dequantizer.attributeOr<int64_t>("axis", 1), rank)))
        return std::nullopt;
    return Quantizer{scales, static_cast<int>(zeroPoints[0] + (type == DType::UInt8 ? INT8_MIN : 0))};
}

Quantizer symmetricFor(const Tensor& weight, std::optional<int64_t> channelAxis)
{
    Shape axes = indicesBelow(weight.rank());
    std::erase(axes, channelAxis.value_or(-1));
    const HostDevice host;
    Quantizer quantizer{toVector<float>(reduce(host.map(Unary::Abs, widened(weight, host)), axes, Binary::Max, host))};
    for (float& scale : quantizer.scales)
        scale = scale > 0 ? scale / INT8_MAX : 1;
    return quantizer;
}

} // namespace

bool isConstant(const Model& model, const IdVector<NodeId, bool>& dependsOnInput, ValueId value)
{
    return model[value].weight || (model[value].producer != NodeId::None && !dependsOnInput[model[value].producer]);
}

Scales::Scales(const Binding& binding)
    : m_model(binding.model),
      m_isPerChannel(binding.options.isPerChannel),
      m_dependsOnInput(downstreamOf(*m_model, m_model->main().inputs))
{
    const auto isQuantized = [&](const Node& node) {
        return isProduct(node) && !node.inputs.empty() && node.inputs[0] != ValueId::None &&
               dequantizerOf(*m_model, node.inputs[0]);
    };
    if (binding.options.calibration.empty() && std::ranges::any_of(m_model->nodes, isQuantized)) {
        binding.notices.emplace_back("The int8 scales are the model's own.");
        return;
    }
    binding.calibrate([&](const Call& call) {
        for (size_t slot = 0; isProduct(*call.node) && slot < std::min(2UZ, call.inputs.size()); ++slot) {
            if (!call.inputs[slot].isTensor() ||
                (slot == 1 && isConstant(*m_model, m_dependsOnInput, call.node->inputs[1])))
                continue;
            const Statistics seen = statisticsOf(call.inputs[slot].tensor());
            auto& [low, high] = m_ranges[call.node->inputs[slot]]; // It starts at 0, which padding needs.
            std::tie(low, high) = std::pair(std::min(low, seen.min), std::max(high, seen.max));
        }
    });
    binding.notices.push_back(
        binding.options.calibration.empty()
            ? "The int8 scales were calibrated on this run's own inputs, so nothing can saturate; give others with "
              "--calibration."
            : formatted("The int8 scales were calibrated on {}.", binding.options.calibration.string()));
}

std::optional<Quantizer> Scales::ofOperand(const Call& call, size_t slot) const
{
    const ValueId value = call.node->inputs[slot];
    const Tensor& operand = call.inputs[slot].tensor();
    const auto channelAxis = slot == 1 ? channelAxisOf(*call.node, operand) : std::nullopt;
    if (const Node* dequantizer = dequantizerOf(*m_model, value))
        return quantizerOf(*m_model, *dequantizer, operand.rank(), channelAxis);
    if (const auto range = m_ranges.find(value); range != m_ranges.end()) {
        const auto [low, high] = range->second;
        const auto scale = static_cast<float>(high > low ? (high - low) / UINT8_MAX : 1);
        return Quantizer{{scale}, static_cast<int>(std::lround(-low / scale)) + INT8_MIN};
    }
    if (slot == 1 && isConstant(*m_model, m_dependsOnInput, value))
        return symmetricFor(operand, m_isPerChannel ? channelAxis : std::nullopt);
    return std::nullopt;
}

std::optional<std::array<Quantizer, 2>> Scales::of(const Call& call) const
{
    // An edit's node reads other values than the model's does.
    const Node& original = (*m_model)[call.node->id];
    if (!isProduct(*call.node) || !isProduct(original))
        return std::nullopt;
    Node node = *call.node;
    node.inputs = original.inputs;
    const auto left = ofOperand({&node, call.inputs}, 0);
    const auto right = left ? ofOperand({&node, call.inputs}, 1) : std::nullopt;
    return right ? std::optional(std::array{*left, *right}) : std::nullopt;
}

} // namespace opscope::npu
