// Numbers that passed through too narrow a type, and quantizers that round another way.

#include "core/diagnose/families/families.h"
#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"

namespace opscope {
namespace {

Operation castingTo(DType dtype)
{
    return {"Cast", {}, {{"to", static_cast<int64_t>(dtype)}}};
}

/// The other side held the inputs and the result in a narrower type.
void narrowOperands(const Suspect& suspect, const Tensor& y)
{
    const auto narrowTypes = isFloat(y.dtype()) ? std::vector{DType::Float16, DType::BFloat16}
                                                : std::vector{DType::Int32, DType::Int16, DType::Int8, DType::UInt8};
    for (const DType narrow : narrowTypes) {
        if (elementSize(narrow) >= elementSize(y.dtype()))
            continue;
        std::vector<std::vector<Operation>> ways{{castingTo(narrow), castingTo(y.dtype())}};
        if (narrow == DType::Float16)
            ways.push_back({clipping(suspect, y, -largestHalf, largestHalf), castingTo(narrow), castingTo(y.dtype())});
        if (narrow == DType::Int32)
            ways.push_back({clipping(suspect, y, INT32_MIN, INT32_MAX)});
        for (const auto& way : ways) {
            const std::string held = formatted("held in {}{}", &way == &ways[0] ? "" : "saturating ", nameOf(narrow));
            const std::string observation = formatted("the other side does not keep {}", nameOf(y.dtype()));
            suspect.propose({"numerics", observation, "its result " + held}, [&] { return suspect.withOutput(way); });
            suspect.propose({"numerics", observation, "its operands and result " + held}, [&] {
                Edit edit = suspect.withOutput(way);
                for (size_t slot = 0; slot < suspect.inputCount(); ++slot) {
                    if (suspect.input(slot) && suspect.input(slot)->dtype() == y.dtype())
                        edit = suspect.withInput(edit, slot, way);
                }
                return edit;
            });
        }
    }
}

/// A Cast back to the wide type, with the narrowing Cast and anything computed between them, done wide instead.
void widenDetour(const Suspect& suspect)
{
    const Model& model = suspect.model();
    const Gap& gap = suspect.inquiry().gap();
    const DType narrow = suspect.input(0)->dtype();
    const DType wide = suspect.output()->dtype();
    Hypothesis words{"numerics", formatted("its input went through {}, which cannot hold it", nameOf(narrow)),
                     formatted("{} all the way", nameOf(wide))};
    for (size_t step = 0; step < gap.size() && gap.node(step).id != suspect.node().id; ++step) {
        const Data& outputs = suspect.inquiry().values()[step];
        if (outputs.empty() || outputs[0].dtype() != narrow)
            continue;
        const Node& node = gap.node(step);
        Edit edit(node);
        if (node.is("Cast"))
            edit.set("to", static_cast<int64_t>(wide));
        for (const auto [slot, input] : node.inputs | std::views::enumerate) {
            if (input != ValueId::None && model[input].weight && model[input].weight->dtype() == narrow)
                edit.feed(slot, convert(model[input].weight->read(), wide));
        }
        words.edits.emplace(node.id, edit);
    }
    if (!words.edits.empty())
        suspect.propose(words, [&] { return suspect.edit(); });
}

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

/// The edit for the suspect, with the like for the quantizer's other readers.
void proposeForEachReader(const Suspect& suspect, Hypothesis words, const std::function<Edit(Edit)>& change)
{
    const Model& model = suspect.model();
    const Value& quantized = model[suspect.node().inputs[0]];
    if (quantized.isGraphOutput ||
        !std::ranges::all_of(quantized.readers, [&](NodeId id) { return model[id].is("DequantizeLinear"); }))
        return;
    words.edits.emplace(quantized.producer, change(Edit(model[quantized.producer])));
    for (const NodeId reader : quantized.readers) {
        if (reader != suspect.node().id)
            words.edits.emplace(reader, change(Edit(model[reader])));
    }
    suspect.propose(std::move(words), [&] { return change(suspect.edit()); });
}

void leaveInFloat(const Suspect& suspect)
{
    proposeForEachReader(
        suspect,
        {"quantization", "its scale does not suit the values, which saturate or vanish", "this tensor left in float"},
        [](Edit edit) { return edit.become("Identity", {Edit::Input{0}}); });
}

/// The zero point stays, as a quantizer that saturates at it may be standing in for a Relu.
void rescale(const Suspect& suspect)
{
    const Tensor* scale = suspect.input(1);
    const DType dtype = suspect.input(0)->dtype();
    if (!suspect.wanted() || !scale || scale->count() != 1 || (dtype != DType::Int8 && dtype != DType::UInt8))
        return;
    const double zero =
        (suspect.input(2) ? toVector<double>(*suspect.input(2)).at(0) : 0) + (dtype == DType::Int8 ? 128 : 0);
    const Statistics range = statisticsOf(*suspect.wanted());
    const double given = toVector<double>(*scale)[0];
    const double fitting = std::max(zero < 255 ? range.max / (255 - zero) : 0, zero > 0 ? -range.min / zero : 0);
    proposeForEachReader(
        suspect,
        {"quantization",
         formatted("its scale of {:.3g} is too {}", given,
                   given < fitting ? "small for the values, which saturate"
                                   : "large for the values, which keep few levels"),
         formatted("a scale of {:.3g}", fitting),
         "Calibrate on inputs like the real ones, with no outliers. This scale suits only the inputs that you gave."},
        [&](Edit edit) { return edit.feed(1, numberLike(*scale, fitting)); });
}

} // namespace

void narrowedNumbers(const Suspect& suspect)
{
    const Node& node = suspect.node();
    const Tensor* x = suspect.input(0);
    const Tensor* y = suspect.output();
    if (!x || !y)
        return;
    if (node.is("Cast") && elementSize(x->dtype()) < elementSize(y->dtype()))
        widenDetour(suspect);
    if (node.is("QuantizeLinear") && suspect.input(1) && suspect.input(1)->count() == 1)
        roundOtherwise(suspect);
    if (const Value& operand = suspect.model()[node.inputs[0]];
        node.is("DequantizeLinear") && operand.producer != NodeId::None &&
        suspect.model()[operand.producer].is("QuantizeLinear")) {
        rescale(suspect);
        leaveInFloat(suspect);
    }
    if (isFloat(y->dtype()) || y->dtype() == DType::Int64 || y->dtype() == DType::Int32)
        narrowOperands(suspect, *y);
}

} // namespace opscope
