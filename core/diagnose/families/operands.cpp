// Operands in the wrong order, and vectors that broadcast along the wrong axis.

#include "core/diagnose/families/families.h"

#include <numeric>

namespace opscope {

void swappedOperands(const Suspect& suspect)
{
    constexpr size_t mostOperands = 12;
    const size_t count = std::min(suspect.inputCount(), mostOperands);
    const auto reordered = [&](const std::vector<size_t>& order) {
        Edit edit = suspect.edit();
        for (size_t slot = 0; slot < order.size(); ++slot)
            edit.feed(slot, suspect.edit().core().operands[order[slot]]);
        return edit;
    };
    std::vector<size_t> inOrder(suspect.inputCount());
    std::ranges::iota(inOrder, 0);

    for (size_t first = 0; first < count; ++first) {
        for (size_t second = first + 1; second < count; ++second) {
            if (!suspect.input(first) || !suspect.input(second) ||
                suspect.input(first)->dtype() != suspect.input(second)->dtype())
                continue;
            std::vector<size_t> order = inOrder;
            std::swap(order[first], order[second]);
            suspect.propose({"operands", "its operands are in the wrong order",
                             formatted("{} and {} swapped", suspect.inputName(first), suspect.inputName(second))},
                            [&] { return reordered(order); });
        }
    }
    if (!suspect.node().is("Concat") || !suspect.inquiry().confirmed().empty())
        return;
    const auto proposeOrder = [&](const std::vector<size_t>& order) {
        suspect.propose(
            {"operands", "its operands are in the wrong order", formatted("its inputs in the order {}", joined(order))},
            [&] { return reordered(order); });
    };
    if (inOrder.size() <= 5) {
        while (std::ranges::next_permutation(inOrder).found)
            proposeOrder(inOrder);
    } else {
        proposeOrder({inOrder.rbegin(), inOrder.rend()});
    }
}

void otherBroadcasts(const Suspect& suspect)
{
    if (traitsOf(suspect.node()).axisFlow != AxisFlow::AllInputs && !suspect.node().is("PRelu") &&
        !suspect.node().is("Gemm"))
        return;
    const Tensor* full = suspect.wanted() ? suspect.wanted() : suspect.output() ? suspect.output() : suspect.input(0);
    for (size_t slot = 0; full && slot < suspect.inputCount(); ++slot) {
        const Tensor* operand = suspect.input(slot);
        if (!operand || operand->count() < 2 || operand->count() >= full->count())
            continue;
        Shape sizes = operand->shape();
        std::erase(sizes, 1);
        // Every way to lay its axes, in their order, along axes of the same sizes.
        for (int bits = 0; bits < 1 << std::min<int64_t>(full->rank(), 6); ++bits) {
            Shape shape(full->rank(), 1);
            for (int64_t axis = 0; axis < full->rank(); ++axis)
                shape[axis] = (bits >> axis & 1) != 0 ? full->shape()[axis] : 1;
            if (std::popcount(static_cast<unsigned>(bits)) != std::ssize(sizes) ||
                !std::ranges::equal(shape | std::views::filter([](int64_t size) { return size != 1; }), sizes))
                continue;
            suspect.propose(
                {"broadcast",
                 formatted("{} has shape {}, and so broadcasts along the wrong axis", suspect.inputName(slot),
                           toString(operand->shape())),
                 "shape " + toString(shape),
                 "ONNX lines shapes up from the last axis; a per-channel vector for NCHW must be Cx1x1."},
                [&] { return suspect.withInput(suspect.edit(), slot, {{"Reshape", {integersOf(shape)}}}); });
        }
    }
}

} // namespace opscope
