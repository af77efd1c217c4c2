// Quantizers that round another way, and scales or weights that lose too much.

#include "core/diagnose/families/families.h"
#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"

namespace opscope {
namespace {

/// Written as a shift of the input, since ONNX's quantizer can only round half to even.
void roundOtherwise(const Suspect& suspect)
{
    const Tensor& x = *suspect.input(0);
    const Edit::Operand scale = suspect.edit().core().operands[1];
    const Operation toSteps{"Div", {scale}};
    const Operation back{"Mul", {scale}};
    const auto propose = [&](const std::string& how, const std::vector<Operation>& rounding) {
        std::vector<Operation> operations{toSteps};
        operations.append_range(rounding);
        operations.push_back(back);
        suspect.propose({"quantization", "it rounds half to even", how},
                        [&] { return suspect.withInput(suspect.edit(), 0, operations); });
    };
    propose("rounding down", {{"Floor"}});
    propose("rounding up", {{"Ceil"}});
    propose("rounding toward zero", {castingTo(DType::Int32), castingTo(x.dtype())});
    propose("rounding half up", {{"Add", {numberLike(x, 0.5)}}, {"Floor"}});
    propose("rounding half away from zero", {{"Mul", {numberLike(x, 1 + 2e-7)}}, {"Round"}});
}

const Node* producerIf(const Model& model, ValueId value, std::string_view opType)
{
    const NodeId producer = model[value].producer;
    return producer != NodeId::None && model[producer].is(opType) ? &model[producer] : nullptr;
}

Edit passingThrough(Edit edit)
{
    return edit.become("Identity", {Edit::Input{0}});
}

/// Where 0 lies among the 256 levels of a dequantizer with one scale, counting from the lowest.
std::optional<double> zeroLevelOf(const Data& operands)
{
    const DType dtype = operands[0].dtype();
    if (operands[1].tensor().count() != 1 || (dtype != DType::Int8 && dtype != DType::UInt8))
        return std::nullopt;
    const bool hasZero = operands.size() > 2 && operands[2].isTensor();
    return (hasZero ? toVector<double>(operands[2].tensor()).at(0) : 0) + (dtype == DType::Int8 ? 128 : 0);
}

/// One change to a dequantizer's quantizer and to all of its readers, which must stay in step.
Edits onBothSides(const Model& model, const Node& dequantizer, const std::function<Edit(Edit)>& change)
{
    const Value& quantized = model[dequantizer.inputs[0]];
    if (!producerIf(model, quantized.id, "QuantizeLinear") || quantized.isGraphOutput ||
        !std::ranges::all_of(quantized.readers, [&](NodeId id) { return model[id].is("DequantizeLinear"); }))
        return {};
    Edits edits{{quantized.producer, change(Edit(model[quantized.producer]))}};
    for (const NodeId reader : quantized.readers)
        edits.emplace(reader, change(Edit(model[reader])));
    return edits;
}

/// The reference's own weight in place of the one that a dequantizer restores.
Edits withOriginalWeight(const Suspect& suspect, const Node& dequantizer, const Tensor& restored)
{
    const Model& model = suspect.model();
    const Node* lookup = producerIf(model, dequantizer.inputs[0], "Gather"); // An embedding is dequantized after that.
    const Value& quantized = model[(lookup ? *lookup : dequantizer).inputs[0]];
    if (!suspect.theirModel() || !quantized.weight)
        return {};
    for (const Value& theirs : suspect.theirModel()->values) {
        if (!theirs.weight || theirs.weight->shape() != quantized.weight->shape() ||
            theirs.weight->dtype() != restored.dtype())
            continue;
        const Tensor original = theirs.weight->read();
        const bool isNamedAfterIt = quantized.name().starts_with(theirs.name() + "_");
        if (isNamedAfterIt && lookup)
            return {{lookup->id, Edit(*lookup).feed(0, original)}, {dequantizer.id, passingThrough(Edit(dequantizer))}};
        if (!lookup && (isNamedAfterIt || measure(restored, original).metrics.cosine > 0.9))
            return {{dequantizer.id, Edit(dequantizer).become("Identity", {original})}};
    }
    return {};
}

/// For a hypothesis that holds all of its edits, if it has any for the suspect.
void proposeAll(const Suspect& suspect, Hypothesis words)
{
    if (const auto own = words.edits.extract(suspect.node().id))
        suspect.propose(std::move(words), [&] { return own.mapped(); });
}

/// The zero point stays, as a quantizer that saturates at it may be standing in for a Relu.
void rescale(const Suspect& suspect)
{
    const Tensor* scale = suspect.input(1);
    const Gap& gap = suspect.inquiry().gap();
    const auto level =
        suspect.wanted() ? zeroLevelOf(gap.inputsOf(gap.size() - 1, suspect.inquiry().values())) : std::nullopt;
    if (!level)
        return;
    const double zero = *level;
    const Statistics range = statisticsOf(*suspect.wanted());
    const double given = toVector<double>(*scale)[0];
    const double fitting = std::max(zero < 255 ? range.max / (255 - zero) : 0, zero > 0 ? -range.min / zero : 0);
    proposeAll(
        suspect,
        {"quantization",
         formatted("its scale of {:.3g} is too {}", given,
                   given < fitting ? "small for the values, which saturate"
                                   : "large for the values, which keep few levels"),
         formatted("a scale of {:.3g}", fitting),
         "Calibrate on inputs like the real ones, with no outliers. This scale suits only the inputs that you gave.",
         onBothSides(suspect.model(), suspect.node(),
                     [&](Edit edit) { return edit.feed(1, numberLike(*scale, fitting)); })});
}

} // namespace

void otherQuantizers(const Suspect& suspect)
{
    const Node& node = suspect.node();
    if (!suspect.input(0) || !suspect.output())
        return;
    if (node.is("QuantizeLinear") && suspect.input(1) && suspect.input(1)->count() == 1)
        roundOtherwise(suspect);
    if (!node.is("DequantizeLinear"))
        return;
    rescale(suspect);
    proposeAll(suspect, {"quantization", "its scale does not suit the values, which saturate or vanish",
                         "this tensor left in float", "", onBothSides(suspect.model(), node, passingThrough)});
    proposeAll(suspect, {"quantization", "quantizing loses too much of its weight", "the reference's in its place",
                         "Quantize it per channel, or leave this layer in float.",
                         withOriginalWeight(suspect, node, *suspect.output())});
}

void nothingQuantized(const Suspect& suspect)
{
    if (!suspect.node().is("DequantizeLinear") || !suspect.wanted())
        return;
    const Gap& gap = suspect.inquiry().gap();
    Hypothesis words{"quantization", "the weights and tensors before it lose too much together",
                     "this layer left in float"};
    for (const auto& [step, outputs] : suspect.inquiry().values() | std::views::enumerate) {
        if (!gap.node(step).is("DequantizeLinear") || outputs.empty())
            continue;
        const bool standsForRelu = zeroLevelOf(gap.inputsOf(step, suspect.inquiry().values())) == 0;
        words.edits.merge(onBothSides(suspect.model(), gap.node(step), [&](Edit edit) {
            const bool clips = standsForRelu && edit.core().node.is("QuantizeLinear");
            return clips ? edit.become("Relu", {Edit::Input{0}}) : passingThrough(edit);
        }));
        words.edits.merge(withOriginalWeight(suspect, gap.node(step), outputs[0].tensor()));
    }
    proposeAll(suspect, std::move(words));
}

} // namespace opscope
