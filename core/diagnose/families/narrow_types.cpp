// Numbers that passed through too narrow a type.

#include "core/diagnose/families/families.h"
#include "core/tensor/convert.h"

namespace opscope {
namespace {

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
    if (isFloat(y->dtype()) || y->dtype() == DType::Int64 || y->dtype() == DType::Int32)
        narrowOperands(suspect, *y);
}

} // namespace opscope
